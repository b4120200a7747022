import { useLayoutEffect, useState, type ReactNode } from 'react'
import { Icon } from '../ui/icon.tsx'

const NAME = 'treadlight.theme'

function systemTheme(): string {
  return matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
}

export function ThemeButton(): ReactNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem(NAME))
  const other = (chosen ?? systemTheme()) === 'dark' ? 'light' : 'dark'

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen ?? 'system'
    if (chosen) localStorage.setItem(NAME, chosen)
    else localStorage.removeItem(NAME)
  }, [chosen])

  const label = `Switch to the ${other} theme`
  // Going back to the system's theme means following it again.
  const choose = (): void => setChosen(other === systemTheme() ? null : other)
  return (
    <button type="button" className="button plain" aria-label={label} title={label} onClick={choose}>
      <Icon name={other === 'dark' ? 'moon' : 'sun'} />
    </button>
  )
}
