import { useMutation } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { api, statusOf } from '../service/client.ts'
import { keepKey } from '../service/key.ts'
import { queries } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { Checkbox, TextInput } from '../ui/fields.tsx'
import { Form } from '../ui/form.tsx'
import { Heading } from '../ui/heading.tsx'
import { Notice } from '../ui/notice.tsx'
import { errorWords } from '../words/errors.ts'

export function KeyForm(): ReactNode {
  const [typed, setTyped] = useState('')
  const [isRemembered, setRemembered] = useState(false)
  const entry = useMutation({
    async mutationFn() {
      const key = typed.trim().replace(/^Bearer\s+/i, '')
      if (!/^[ -~]+$/.test(key))
        throw new Error('A key has only plain letters, digits and signs. Copy it again.')
      await api(key).call('getAccess')
      queries.removeQueries()
      keepKey(key, isRemembered)
    },
  })
  return (
    <div className="narrow">
      <Card>
        <Heading title="Enter your key">
          Use one of the keys in <code>TREADLIGHT_API_KEYS</code>, or ask whoever runs this service.
        </Heading>
        <Form onSubmit={entry.mutate}>
          <TextInput
            label="API key"
            type="password"
            autoComplete="current-password"
            required
            autoFocus
            value={typed}
            onChange={setTyped}
          />
          <Checkbox
            label="Remember it in this browser"
            hint="Otherwise it is forgotten when the tab closes."
            checked={isRemembered}
            onChange={setRemembered}
          />
          {entry.error && (
            <Notice tone="bad" isAlert>
              {statusOf(entry.error) === 401
                ? 'The service does not know this key.'
                : errorWords(entry.error)}
            </Notice>
          )}
          <button className="button primary">Continue</button>
        </Form>
      </Card>
    </div>
  )
}
