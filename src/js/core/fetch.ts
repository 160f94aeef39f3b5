/** An error page must not be taken for the file. */
export function checkStatus({ ok, status }: Partial<Response>): void {
  if (ok === false) throw new Error(`the server answered ${status}`);
}

export async function fetchBytes(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url.href);
  checkStatus(response);
  return new Uint8Array(await response.arrayBuffer());
}
