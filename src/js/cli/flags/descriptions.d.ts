/** The comment of every declared option, by its entry in its table. The build makes it. */
declare module "#option-descriptions" {
  const descriptions: ReadonlyMap<object, string>;
  export default descriptions;
}
