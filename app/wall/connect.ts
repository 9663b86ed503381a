/** Called once as the page starts, to look for a server that follows sessions. */
export function connect(): void {}
