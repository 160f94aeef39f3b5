// What the snippets in docs/ take as given. A snippet's own declaration hides the one here.

interface Customer {
  plan: string;
  months: number;
  region: string | null;
  churned: boolean;
}
interface Claim {
  amount: number;
  status: string;
}
interface House {
  area: number;
  price: number;
}

declare const rows: (Customer & House & { notes: string })[];
declare const otherRows: Customer[];
declare const ticket: Customer;
declare const claim: Claim;
declare const claims: Claim[];
declare const otherClaims: Claim[];
declare const house: House;
declare const houses: House[];
declare const visits: { patient: string; age: number; readmitted: boolean }[];
declare const sales: { date: string; shop: string; promotion: boolean; units: number }[];
declare const table: import("coppice").Table;
declare const target: string;
declare const weight: string;
declare const group: string;

declare const answers: string[];
declare const tickets: string[];
declare const heldOut: string[];
declare const before: import("coppice").TopicModel;
declare const after: import("coppice").TopicModel;

declare const bytes: Uint8Array;
declare const file: File;
declare const parts: string[];
declare const cancelButton: HTMLButtonElement;
declare const stopButton: HTMLButtonElement;
declare const label: HTMLElement;

declare const readFile: typeof import("node:fs/promises").readFile;
declare const writeFile: typeof import("node:fs/promises").writeFile;
declare const tableFromIPC: typeof import("@uwdata/flechette").tableFromIPC;

declare module "*.coppice" {
  const bytes: ArrayBuffer;
  export default bytes;
}
