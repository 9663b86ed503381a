/** Moves the focus to a part of the page, so that Tab goes on from there. It does not stay focusable. */
export function focusOn(element: HTMLElement): void {
  element.tabIndex = -1;
  element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  element.focus({ preventScroll: true });
}
