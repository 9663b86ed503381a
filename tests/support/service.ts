/** A run of a refund service, as pushed lines. With an `error`, it tries eight times and gives up. */
export function refund(session, error, agentVersion = "1.0", service = "refunds") {
  const call = { type: "tool", name: "issue_refund", input: { order: session }, output: error ?? "Sent", ok: !error };
  return [
    { type: "user", text: `Refund order ${session}`, service, agentVersion },
    ...Array.from({ length: error ? 8 : 1 }, () => call),
    { type: "assistant", text: error ? "I am unable to complete the refund." : "The money is on its way." },
    { type: "end" },
  ].map((line) => ({ ...line, session }));
}
