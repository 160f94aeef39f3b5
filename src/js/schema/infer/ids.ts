const ID_NAMES = [
  /^(?:|#|index|idx|row(?:[ _.]?(?:id|no|num|number|names?))?|unnamed: 0|__index_level_0__)$/i,
  /(?:^|[ _.-])id$/i,
  /[a-z]I[dD]$/,
];

/** Numbers that never repeat may be times or amounts, so only a name can mark them as ids. */
export const isNamedLikeId = (name: string): boolean => ID_NAMES.some((pattern) => pattern.test(name));
