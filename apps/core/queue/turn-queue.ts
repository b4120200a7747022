/**
 * Carries wake-ups to workers, with at most one waiting and one running turn for each lane.
 * A wake-up may be lost or doubled: Postgres says what is due, and leases say who may do it.
 */
export interface TurnQueue {
  /** Never rejects and never hangs. What it fails to deliver, the sweeper repeats. */
  wake(lanes: string[]): Promise<void>
  /** Turns that no worker has started yet. Rejects promptly when the queue is unreachable or takes no turns. */
  waiting(): Promise<number>
  /** Runs turns until the returned function is called, which waits for those under way. */
  consume(concurrency: number, turn: (lane: string) => Promise<void>): () => Promise<void>
  close(): Promise<void>
}
