/**
 * Raise this when redaction removes something else than before. Each stored body names its version, and one with
 * another is fetched anew and never compared. A change for tables alone needs none: they are redacted on each reading.
 */
export const REDACTION_VERSION = 1
