// The parts of the API's answers that the pages read. `/openapi.json` has them all.

type Child = import("preact").ComponentChildren;
type Page<T> = { items: T[]; nextCursor: string | null };
type Money = { amount: number; currency: string };
type Line = { optionId: string; quantity: number };

type Daily = {
  quantity: number;
  timeZone: string;
  weekdays: string[];
  closedDates: string[];
  daysAhead: number;
  cutoff: string | null;
  cutoffDaysBefore: number;
};
type StockOption = {
  optionId: string;
  name: string;
  price: Money;
  taxRate: number | null;
  daily: Daily | null;
  closedDates?: string[];
  date: string | null;
  dateClosed: boolean;
  stockOf: string | null;
  sharedWith: string[];
  orderable: boolean;
  orderableFrom: string | null;
  orderableUntil: string | null;
  onSale: boolean;
  available: number;
  ownAvailable: number | null;
  holderAvailable: number | null;
  held: number;
  sold: number;
  onHand: number | null;
};
type ImportStep = {
  optionId: string;
  text: string;
  option: object | null;
  expected: object | null;
  adjustment: object | null;
  expectedStock: number | null;
};
type ImportPlan = { badRows: number; faults: string[]; steps: ImportStep[]; remarks: string[] };

type Provider = "stripe" | "toss" | "external" | "manual";
type Payment = {
  paymentId: string;
  provider: Provider;
  method?: string | null;
  status: "STARTED" | "ACTION_REQUIRED" | "UNKNOWN" | "SUCCEEDED" | "FAILED" | "REFUNDING" | "REFUNDED";
  amount: Money;
  discount: Money | null;
  couponId: string | null;
  clientSecret?: string | null;
  redirectUrl?: string | null;
  providerReference: string | null;
  failureCode: string | null;
  disputed: boolean;
  succeededAt: string | null;
};
type Dispute = {
  reference: string;
  status: "INQUIRY" | "CLOSED" | "OPEN" | "LOST" | "WON";
  amount: Money;
  returned: Money;
  openedAt: string;
};
type PaymentRecord = Payment & { orderId: string; disputes: Dispute[] };
type Quote = {
  total: Money;
  discount: Money;
  charges: Money;
  credit: Money;
  due: Money;
  tax: Money;
  chargeable: boolean;
};
type Refund = {
  refundId: string;
  orderId: string;
  paymentId: string;
  provider: Provider;
  method: string | null;
  status: "PENDING" | "SUCCEEDED" | "FAILED" | "SETTLED_ELSEWHERE";
  source: "REQUEST" | "CANCEL" | "PROVIDER" | "LATE_CHARGE" | "EXCHANGE";
  amount: Money;
  parts: { optionId: string | null; charge: string | null; amount: Money }[];
  taxes: { rate: number | null; amount: Money }[];
  waived: boolean;
  items: Line[];
  reason: string;
  note: string | null;
  failureCode: string | null;
  createdAt: string;
};
/** After an exchange, several payments may pay back what was asked for. */
type NewRefund = Refund & { total: Money; others: Refund[] };
type ExchangePreview = Record<"total" | "discount" | "charges" | "credit" | "due" | "refund", Money>;

/** In minor units. */
type TakingsSums = { currency: string; charged: number; refunded: number; disputed: number; net: number; tax: number };
type TakingsRow = TakingsSums & {
  date?: string;
  provider?: Provider;
  method?: string;
  taxRate?: number;
  optionId?: string;
  charge?: string;
  unsplit?: boolean;
};
type Takings = { rows: TakingsRow[]; totals: TakingsSums[] };
type NamedOrder = { orderId: string; code: string; customerId: string };
type AttentionItem = {
  kind: string;
  id: string;
  orderId: string | null;
  order: NamedOrder | null;
  amount: Money | null;
  since: string;
  detail: string;
};
type Attention = { items: AttentionItem[]; truncated: string[] };

type Charge = {
  kind: string;
  label: string;
  amount: Money;
  percent?: number;
  taxRate?: number;
  tax?: Money;
  standingChargeId?: string;
};
type StandingCharge = {
  standingChargeId: string;
  kind: string;
  label: string;
  amount: Money | null;
  percent: number | null;
  taxRate: number | null;
  optionIds: string[] | null;
  freeFrom: Money | null;
};
type OrderStatus = "PENDING" | "APPROVED" | "PAYING" | "PAID" | "REJECTED" | "CANCELED";
type Order = {
  orderId: string;
  reservationId: string;
  customerId: string;
  code: string;
  version: number;
  status: OrderStatus;
  reason: string | null;
  cancelNote?: string | null;
  unavailable?: string[];
  items: (Line & {
    unitPrice: Money | null;
    taxRate?: number;
    tax?: Money;
    returned?: number;
    fulfilled: number;
    unfulfilled: number;
  })[];
  removedItems?: Line[];
  date?: string | null;
  total: Money | null;
  charges?: Charge[];
  refunded?: Money | null;
  exchangeOf?: string;
  exchanges?: string[];
  carriedDiscount?: Money;
  credit?: Money;
  payment: Payment | null;
  metadata?: Record<string, string>;
  privateMetadata?: Record<string, string>;
  reference?: string | null;
  override?: boolean;
  placedAt: string;
  holdExpiresAt: string | null;
  fulfilledAt?: string | null;
  erasedAt?: string | null;
};
type Handover = {
  version: number;
  fulfilmentId: string;
  orderId: string;
  items: Line[];
  metadata: Record<string, string>;
  actor: string | null;
  fulfilledAt: string;
  undoneAt: string | null;
  undoneBy: string | null;
};
/** Only some browsers have it. */
declare class BarcodeDetector {
  detect(source: HTMLVideoElement): Promise<{ rawValue: string }[]>;
}
type HistoryEntry = {
  version: number;
  status: OrderStatus;
  cause: string;
  actor: string | null;
  override?: boolean;
  occurredAt: string;
};
type SentCommand = { type: string; eventId: string; queuedAt: string; answered: boolean };
type Movement = {
  optionId: string;
  availableDelta: number;
  heldDelta: number;
  soldDelta: number;
  occurredAt: string;
};
type Reservation = { replies: { type: string; givenAt: string | null }[]; movements: Movement[] };

type Sale = {
  saleId: string;
  optionIds: string[];
  queue: boolean;
  maxAdmitted: number;
  opensAt: string | null;
  closesAt: string | null;
  afterClose: "OPEN" | "REFUSE";
  accessCodeNeeded: boolean;
  codesNeededUntil: string | null;
  date: string | null;
  turnSeconds: number;
  absenceSeconds: number;
  offerSeconds: number;
  holdSeconds: number | null;
  maxPerCustomer: number;
  overbook: number;
  paused: boolean;
  message: string | null;
};
/** As an admin reads it. */
type CountedSale = Sale & {
  accessCodes?: string[] | null;
  waiting: number;
  waitingList: number;
  shutOut: number;
  admitted: number;
  ordered: number;
  lapsed: number;
  lines: SaleLine[];
};
type SaleLine = {
  optionId: string;
  available: number | null;
  claimed: number;
  date: string | null;
  onSale: boolean;
  soldOut: boolean;
};
type ListedPlace = {
  customerId: string;
  state: "WAITING" | "PASSED_OVER" | "ADMITTED" | "ORDERED" | "LAPSED";
  items: Line[];
  notify: boolean;
  turnExpiresAt: string | null;
};
type Place = import("ordersaga-client").Place;

type Discount = { type: "AMOUNT" | "PERCENT"; percent?: number; off?: Money; maximum?: Money | null };
type Coupon = { couponId: string; policyId: string; status: string; discount: Discount };
type Policy = {
  policyId: string;
  strategy: string;
  discount: Discount;
  minimumOrder: Money | null;
  optionIds?: string[] | null;
  code?: string | null;
  staffOnly: boolean;
  revoked: boolean;
  totalQuantity: number | null;
  issued: number;
  validFrom: string | null;
  validUntil: string | null;
  timeZone: string | null;
  eventId: string | null;
};

type BulkRefunds = { provider: Provider; orders: number; amount: Money };
type BulkAction = {
  bulkActionId: string;
  action: "CANCEL" | "EXTEND_HOLDS";
  optionIds: string[];
  date: string | null;
  until: string | null;
  dryRun: boolean;
  status: "RUNNING" | "DONE";
  matched: number;
  spared: number;
  done: number;
  failed: number;
  failures: { orderId: string; detail: string }[];
  warnings: string[];
  refunds: BulkRefunds[];
  disputedRefunds: BulkRefunds[];
  owed: { refundId: string; order: NamedOrder; amount: Money; byHand: boolean }[];
  waitingFor: { order: NamedOrder; awaits: "INVENTORY" | "PAYMENT" }[];
  refundTotals: Money[];
  createdAt: string;
};

type Endpoint = {
  endpointId: string;
  url: string;
  statuses: OrderStatus[] | null;
  causes: string[] | null;
  types: string[];
  disabled: boolean;
  failure?: { since: string; lastError: string };
};
type Delivery = {
  deliveryId: number;
  orderId?: string;
  customerId?: string;
  status: "PENDING" | "DELIVERED" | "FAILED";
  attempts: number;
  lastError: string | null;
  createdAt: string;
  nextAttemptAt: string | null;
};

type DeadLetter = { id: string; topic: string; key: string | null; value: string; reason: string; createdAt: string };
type Health = {
  status: string;
  problems: string[];
  database: string;
  outboxAgeSeconds: number;
  consumerLag: number;
  deadLetters: number;
  parked: number;
};
