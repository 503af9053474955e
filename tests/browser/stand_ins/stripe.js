// Served in the place of Stripe.js. It notes what it is given, and has the sandbox make its tokens.

window.given = [];
window.Stripe = (key) => ({
  elements(options) {
    given.push({ key, ...options });
    const input = Object.assign(document.createElement("input"), { ariaLabel: "Card number" });
    const element = { on() {}, mount: (box) => box.append(input), destroy: () => input.remove() };
    return {
      input,
      create: () => element,
      getElement: () => element,
      update: (changes) => given.push(changes),
      submit: async () => (input.value ? {} : { error: { message: "Your card number is incomplete." } }),
    };
  },
  async createConfirmationToken({ elements }) {
    const body = new URLSearchParams({ payment_method: elements.input.value });
    const answer = await fetch("SANDBOX_URL/v1/test_helpers/confirmation_tokens", { method: "POST", body });
    return { confirmationToken: await answer.json() };
  },
  async handleNextAction({ clientSecret }) {
    const body = new URLSearchParams({ success: "true" });
    await fetch(`SANDBOX_URL/ordersaga-sandbox/prompt?client_secret=${clientSecret}`, {
      method: "POST",
      body,
      mode: "no-cors",
    });
    return {};
  },
});
