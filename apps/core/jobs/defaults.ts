export const JOB_DEFAULTS = { timeoutMs: 30_000, maxAttempts: 4, maxBodyBytes: 10 * 1024 * 1024 }
