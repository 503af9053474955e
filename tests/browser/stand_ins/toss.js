// Served in the place of Toss's script. The buyer closes the window, fails or agrees, as `window.buyer` says.

async function requestPayment({ orderId, successUrl, failUrl }, amount) {
  if (window.buyer === "closes") throw Object.assign(new Error(), { code: "USER_CANCEL" });
  if (window.buyer === "fails") return location.assign(`${failUrl}?code=REJECT_CARD_COMPANY&orderId=${orderId}`);
  const body = JSON.stringify({ orderId, amount: amount.value });
  const answer = await fetch("SANDBOX_URL/ordersaga-sandbox/toss/window", { method: "POST", body });
  const { paymentKey } = await answer.json();
  location.assign(`${successUrl}?${new URLSearchParams({ paymentKey, orderId, amount: amount.value })}`);
}

function widgets() {
  let amount;
  return {
    setAmount: async (given) => (amount = given),
    renderPaymentWindow: async () => ({ on: (event, listener) => event === "paymentRequest" && listener() }),
    requestPayment: (request) => requestPayment(request, amount),
  };
}

const payment = () => ({ requestPayment: (request) => requestPayment(request, request.amount) });
window.TossPayments = (key) => (key.includes("_gck_") ? { widgets } : { payment });
