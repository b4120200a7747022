import { Component, type ReactNode } from 'react'
import { Notice } from '../ui/notice.tsx'

/** Keeps the menu working when one screen fails to draw. React has no hook for this. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children
    return (
      <Notice tone="bad" title="This screen could not be drawn" isAlert>
        Your jobs are not affected. Reload the page to try again. ({this.state.error.message})
      </Notice>
    )
  }
}
