/** Raise this when the same body and rules would give another `Reading`: stored ones are then made anew. */
export const READING_VERSION = 1

/** Raise this when redaction removes something else than before. Each stored body names its version. */
export const REDACTION_VERSION = 1
