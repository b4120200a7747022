import { queries } from '../service/queries.ts'

const tabs = new BroadcastChannel('treadlight.erasure')

/** Any answer may quote an erased page, and so may a key, such as that of a preview. */
function forgetHere(): void {
  queries.getMutationCache().clear()
  queries.removeQueries({ type: 'inactive' })
  void queries.resetQueries()
}

tabs.addEventListener('message', forgetHere)

/** Drops all that the dashboard has loaded, in every tab. What is on a screen is loaded again. */
export function forgetLoaded(): void {
  forgetHere()
  tabs.postMessage(null)
}
