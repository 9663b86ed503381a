/** Within a frame, so that the page's requests are answered without a visible wait. */
const TURN_MS = 12;

let since = 0;
let pause: Promise<void> | undefined;

/**
 * Lets the page's requests in, if it is time to. Work that awaits only bytes which have already arrived would
 * otherwise never leave its task. A timer would do, but for its delay of 4 ms.
 */
export function giveWay(): Promise<void> | undefined {
  if (performance.now() - since < TURN_MS) return undefined;
  pause ??= new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      [since, pause] = [performance.now(), undefined];
      resolve();
    };
    port2.postMessage(undefined);
  });
  return pause;
}
