// Loaded only to stem English. Orama's English is the algorithm of 1980, which takes "news" for "new".
export { stem } from "porter2";
