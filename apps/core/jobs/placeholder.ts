/** Where an input is filled in, as `{year}`. */
export const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_-]*)\}/gu
