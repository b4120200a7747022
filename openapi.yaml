# Generated from the route schemas by: npm run openapi
openapi: 3.1.0
info:
  title: Treadlight
  version: 0.1.0
  description: 'A self-hosted crawl service. Bodies are JSON, and times are ISO 8601 in UTC. Unknown fields and query parameters are refused. Answers may gain fields, and lists of codes may grow. `x-access` is the access level that a call needs once keys are set: public, read, write or admin.'
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
  schemas:
    Reason:
      type: object
      required:
        - code
        - message
      properties:
        code:
          type: string
          description: For programs. The list of codes may grow.
        message:
          type: string
          description: A plain sentence for people.
      description: The reason for a status or an outcome.
      title: Reason
    Problem:
      type: object
      required:
        - type
        - title
        - status
        - detail
      properties:
        type:
          type: string
          description: 'Always `about:blank`: the status says what kind of problem it is.'
        title:
          type: string
          description: The name of the status.
        status:
          type: integer
          description: The HTTP status.
        detail:
          type: string
          description: What is wrong, naming the field, and how to fix it.
      description: An error, as RFC 9457 describes.
      title: Problem
    ChannelType:
      type: string
      enum:
        - slack
        - ntfy
        - apprise
        - email
        - webhook
      description: The service that takes the messages.
      title: ChannelType
    ChannelRequest:
      type: object
      required:
        - type
      properties:
        type:
          $ref: '#/components/schemas/ChannelType'
          description: The service that takes the messages.
        url:
          type: string
          minLength: 1
          maxLength: 2000
          description: "For all but email: Slack's incoming webhook, the ntfy topic, Apprise's `/notify/KEY`, or your own. A user and password in it are sent as Basic authentication. It is never shown again."
        secret:
          type: string
          minLength: 1
          maxLength: 200
          description: 'For a webhook: `whsec_` and 16 or more random bytes in base64. It is never shown again.'
        to:
          anyOf:
            - type: string
              maxLength: 2000
            - type: array
              items:
                type: string
                maxLength: 254
              minItems: 1
              maxItems: 50
          description: 'For email: an address, or a list of them.'
      additionalProperties: false
      description: Where messages go.
      title: ChannelRequest
    Channel:
      type: object
      required:
        - name
        - type
        - to
        - lastAttempt
        - updatedAt
      properties:
        name:
          type: string
          description: What alerts call it.
        type:
          $ref: '#/components/schemas/ChannelType'
          description: The service that takes the messages.
        to:
          description: An email channel's addresses.
          anyOf:
            - type: array
              items:
                type: string
            - type: 'null'
        lastAttempt:
          description: The latest attempt to send to it, of an alert or a test.
          anyOf:
            - type: object
              required:
                - at
                - httpStatus
                - error
              properties:
                at:
                  type: string
                  format: date-time
                  description: When it was made.
                httpStatus:
                  description: Null without an answer, and for email.
                  anyOf:
                    - type: integer
                    - type: 'null'
                error:
                  description: What went wrong.
                  anyOf:
                    - type: string
                    - type: 'null'
            - type: 'null'
        updatedAt:
          type: string
          format: date-time
          description: When it was last stored.
      description: A channel, without its URL or secret.
      title: Channel
    ChannelList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Channel'
            description: A channel, without its URL or secret.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: ChannelList
    ChannelTest:
      type: object
      required:
        - delivered
        - httpStatus
        - error
      properties:
        delivered:
          type: boolean
          description: Whether the receiver took the message.
        httpStatus:
          description: Null without an answer, and for email.
          anyOf:
            - type: integer
            - type: 'null'
        error:
          description: What went wrong.
          anyOf:
            - type: string
            - type: 'null'
      description: What became of a test message.
      title: ChannelTest
    ChannelSchedule:
      type: object
      required:
        - id
        - name
        - series
        - alerts
      properties:
        id:
          type: string
          description: The id of the schedule.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: The series of its runs.
        alerts:
          type: array
          items:
            type: string
          description: The titles of its alerts that go to the channel.
      description: A schedule with alerts that go to a channel.
      title: ChannelSchedule
    ChannelScheduleList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ChannelSchedule'
            description: A schedule with alerts that go to a channel.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: ChannelScheduleList
    FieldRule:
      type: object
      properties:
        css:
          type: string
          minLength: 1
          maxLength: 2000
          description: A CSS selector. Gives the first match's text as a reader sees it.
        attr:
          type: string
          maxLength: 200
          description: 'With `css`: the attribute to read instead of the text. In an `or`, empty goes back to the text.'
        schema:
          type: string
          minLength: 1
          maxLength: 500
          description: A schema.org type and path, such as `Product.offers.price`.
        meta:
          type: string
          minLength: 1
          maxLength: 200
          description: The name or property of a `<meta>` element.
        json:
          type: string
          minLength: 1
          maxLength: 500
          description: 'A dotted path into a JSON response, or a column of a CSV. With `css`: a path into the JSON in the match.'
        pattern:
          type: string
          minLength: 1
          maxLength: 2000
          description: A regular expression. Gives its first group, or else the whole match, from the page's text or from the value of the rule's other source.
        input:
          type: string
          minLength: 1
          maxLength: 500
          description: An input of the start entry that led to the page, or a key of its `meta`.
        from:
          type: string
          enum:
            - page
            - parent
          description: 'With `each`: read the whole page, or the JSON object or element that holds the match.'
        or:
          anyOf:
            - type: string
              maxLength: 2000
            - $ref: '#/components/schemas/FieldRule'
          description: A source to try when this one gives nothing. It shares the rule's other keys.
        type:
          type: string
          enum:
            - text
            - number
            - date
            - url
            - markdown
            - boolean
          description: 'How the value is read. Default: `text`.'
        all:
          type: boolean
          description: Give every match, as a list.
        min:
          type: number
          description: A lower value is kept, and counted in the job's health.
        max:
          type: number
          description: A higher value is kept, and counted in the job's health.
      additionalProperties: false
      description: Where a field is found, and how it is read.
      title: FieldRule
    FollowRule:
      type: object
      properties:
        css:
          type: string
          minLength: 1
          maxLength: 2000
          description: A CSS selector for links, or for what holds them. In XML, a match with no link attribute gives its text.
        json:
          type: string
          minLength: 1
          maxLength: 500
          description: A dotted path to URLs in a JSON response, or a column of a CSV.
        attr:
          type: string
          minLength: 1
          maxLength: 200
          description: 'The attribute that holds the URL. Default: `href`.'
        each:
          type: string
          minLength: 1
          maxLength: 2000
          description: Read the link and `carry` inside each match of this selector, or each item at this JSON path.
        carry:
          type: object
          additionalProperties:
            anyOf:
              - type: string
                maxLength: 2000
              - $ref: '#/components/schemas/FieldRule'
                description: Where a field is found, and how it is read.
          maxProperties: 200
          description: Fields to read beside the link. They join the linked page's records where it has no value of its own.
      additionalProperties: false
      description: Where links are found, and the fields that go with them.
      title: FollowRule
    ExtractRules:
      type: object
      properties:
        fields:
          type: object
          additionalProperties:
            anyOf:
              - type: string
                maxLength: 2000
              - $ref: '#/components/schemas/FieldRule'
                description: Where a field is found, and how it is read.
          maxProperties: 200
          description: A CSS selector or a rule for each field. A field that is not found is null.
        preset:
          type: string
          enum:
            - product
            - jobPosting
            - article
          description: A ready set of fields, which `fields` adds to.
        variants:
          type: boolean
          description: 'With the preset `product`: a record for each variant, with its label in the field `variant`.'
        extras:
          type: array
          items:
            type: string
            enum:
              - listPrice
              - seller
              - condition
              - image
            description: A further field.
          maxItems: 20
          description: 'With the preset `product`: further fields to read.'
        omit:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors. Fields are read as if what they match were not on the page.
        each:
          type: string
          minLength: 1
          maxLength: 2000
          description: One record for each match of this selector, or each item at this JSON path.
        key:
          type: string
          minLength: 1
          maxLength: 200
          description: The field that identifies a record from one run to the next.
        keyScope:
          type: string
          enum:
            - host
            - page
          description: 'Where a key is unique: on the whole host, or only on its page. Default: `host`.'
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 100
          description: Read only pages whose path matches a pattern.
        locale:
          type: string
          minLength: 1
          maxLength: 50
          description: How to read ambiguous numbers and dates, such as `es-ES`.
      additionalProperties: false
      description: The fields to read from each page. Nothing else is kept as data.
      title: ExtractRules
    FieldValue:
      anyOf:
        - type: string
        - type: number
        - type: boolean
        - type: 'null'
        - type: array
          items:
            anyOf:
              - type: string
              - type: number
              - type: boolean
      description: Text, a number, true or false, null where nothing was found, or a list for a rule with `all`.
      title: FieldValue
    FieldRecord:
      type: object
      additionalProperties:
        $ref: '#/components/schemas/FieldValue'
        description: Text, a number, true or false, null where nothing was found, or a list for a rule with `all`.
      description: 'One record: a value for each field, in the order of the rules.'
      title: FieldRecord
    ExtractRequest:
      type: object
      required:
        - extract
      properties:
        html:
          type: string
          description: 'The text of the page: HTML or XML, JSON or CSV for `json` rules, or plain text for `pattern`.'
        snapshotId:
          type: string
          minLength: 1
          maxLength: 100
          description: A stored snapshot to read in place of `html`, with its URL and headers.
        url:
          type: string
          minLength: 1
          maxLength: 16000
          description: "With `html`: the page's URL, for relative links."
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        inputs:
          type: object
          additionalProperties: {}
          description: A value for each name that the source `input` reads.
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'As in a job, for `html` and for the text of a stored PDF. Default: `redact`.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: 'With `html`: CSS selectors of elements to empty first.'
      additionalProperties: false
      description: A page, and rules to try on it.
      title: ExtractRequest
    Extraction:
      type: object
      required:
        - records
        - warnings
      properties:
        records:
          type: array
          items:
            $ref: '#/components/schemas/FieldRecord'
            description: 'One record: a value for each field, in the order of the rules.'
          description: What a job would keep of the page.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: What was read, but is not whole or not sure.
      description: What rules found on a page.
      title: Extraction
    RecordState:
      type: string
      enum:
        - present
        - gone
        - unwatched
      description: A record is `unwatched` once its URL has been taken off its schedule.
      title: RecordState
    ChangeKind:
      type: string
      enum:
        - new
        - changed
        - gone
        - back
      description: What happened to a record. `back` means that it had gone and was seen again.
      title: ChangeKind
    SeriesRecord:
      type: object
      required:
        - id
        - key
        - host
        - pageUrl
        - headers
        - fields
        - meta
        - state
        - firstSeenAt
        - lastSeenAt
        - changedAt
        - goneAt
      properties:
        id:
          type: string
          description: A UUID.
        key:
          $ref: '#/components/schemas/FieldValue'
          description: The value of the `extract.key` field. Null without one.
        host:
          type: string
          description: The host name, without port or leading `www.`.
        pageUrl:
          type: string
          description: The page that its fields were read from.
        headers:
          type: object
          additionalProperties:
            type: string
          description: The request headers of the watch that it belongs to.
        fields:
          $ref: '#/components/schemas/FieldRecord'
          description: 'One record: a value for each field, in the order of the rules.'
        meta:
          description: What the caller sent with the start URL that led to it, or null.
        state:
          $ref: '#/components/schemas/RecordState'
          description: A record is `unwatched` once its URL has been taken off its schedule.
        firstSeenAt:
          type: string
          format: date-time
          description: When it was first seen.
        lastSeenAt:
          type: string
          format: date-time
          description: When it was last seen with these fields.
        changedAt:
          type: string
          format: date-time
          description: The time of its latest change, of any kind.
        goneAt:
          description: When it was found to be gone.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
      description: One thing that a series watches.
      title: SeriesRecord
    SeriesRecordList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/SeriesRecord'
            description: One thing that a series watches.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: SeriesRecordList
    RecordVersion:
      type: object
      required:
        - fields
        - from
        - to
        - snapshotId
      properties:
        fields:
          $ref: '#/components/schemas/FieldRecord'
          description: 'One record: a value for each field, in the order of the rules.'
        from:
          type: string
          format: date-time
          description: When it was first seen with these fields.
        to:
          type: string
          format: date-time
          description: When it was last seen with these fields.
        snapshotId:
          description: The body that they were read from, if it is still stored.
          anyOf:
            - type: string
            - type: 'null'
      description: A record's fields during one interval.
      title: RecordVersion
    RecordVersionList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/RecordVersion'
            description: A record's fields during one interval.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: RecordVersionList
    FieldChange:
      type: object
      required:
        - field
        - before
        - after
      properties:
        field:
          type: string
          description: The name of the field.
        before:
          $ref: '#/components/schemas/FieldValue'
          description: Its last value.
        after:
          $ref: '#/components/schemas/FieldValue'
          description: Its new value.
      description: One field of a record that changed.
      title: FieldChange
    Redirect:
      type: object
      required:
        - from
        - to
      properties:
        from:
          type: string
          description: Where the page's fetch ended the time before, or else the page's own URL.
        to:
          type: string
          description: Where it ended this time.
      description: Only where the page ends at another URL than before, or has the warning `redirected`. Its values may then be those of something else.
      title: Redirect
    RecordChange:
      type: object
      required:
        - recordId
        - key
        - host
        - pageUrl
        - kind
        - at
        - jobId
        - fields
        - diff
      properties:
        recordId:
          type: string
          description: The id of the record.
        key:
          $ref: '#/components/schemas/FieldValue'
          description: The value of the `extract.key` field. Null without one.
        host:
          type: string
          description: The host name, without port or leading `www.`.
        pageUrl:
          type: string
          description: The page that its fields were read from.
        kind:
          $ref: '#/components/schemas/ChangeKind'
          description: What happened to a record. `back` means that it had gone and was seen again.
        at:
          type: string
          format: date-time
          description: When the change was found.
        jobId:
          description: The job that found it, if that is known. It may have been deleted since.
          anyOf:
            - type: string
            - type: 'null'
        fields:
          $ref: '#/components/schemas/FieldRecord'
          description: The fields after the change. For `gone`, the last that were seen.
        diff:
          type: array
          items:
            $ref: '#/components/schemas/FieldChange'
            description: One field of a record that changed.
          description: The fields that differ. Empty for `new` and `gone`.
        redirect:
          $ref: '#/components/schemas/Redirect'
          description: Only where the page ends at another URL than before, or has the warning `redirected`. Its values may then be those of something else.
      description: One change of one record.
      title: RecordChange
    RecordChangeList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/RecordChange'
            description: One change of one record.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: RecordChangeList
    InputRange:
      type: object
      required:
        - from
        - to
      properties:
        from:
          anyOf:
            - type: integer
            - type: string
              maxLength: 100
          description: A whole number, or a date such as `2026-01-31`.
        to:
          anyOf:
            - type: integer
            - type: string
              maxLength: 100
          description: The last value. It is included.
        step:
          type: integer
          minimum: -1000000000
          maximum: 1000000000
          description: 'For numbers. Default: 1.'
        pad:
          type: integer
          minimum: 1
          maximum: 30
          description: 'For numbers: the least number of digits.'
        stepDays:
          type: integer
          minimum: -100000
          maximum: 100000
          description: 'For dates. Default: 1.'
        format:
          type: string
          minLength: 1
          maxLength: 100
          description: 'For dates: a Luxon format, such as `MM/dd/yyyy`. Default: `yyyy-MM-dd`.'
      additionalProperties: false
      description: Whole numbers or dates, from one to another.
      title: InputRange
    Step:
      type: object
      required:
        - form
      properties:
        form:
          type: string
          minLength: 1
          maxLength: 2000
          description: A CSS selector of the form.
        set:
          type: object
          additionalProperties:
            anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
          maxProperties: 500
          description: Values by the name of their control. `true` and `false` tick and clear a checkbox.
        click:
          type: string
          minLength: 1
          maxLength: 2000
          description: "A CSS selector of the button. Default: the form's first."
      additionalProperties: false
      description: A form to submit as a browser would. Never a login, a captcha or an upload.
      title: Step
    StartUrl:
      type: object
      required:
        - url
      properties:
        url:
          type: string
          description: The URL.
        meta:
          description: Any JSON, returned with the page and in exports.
        inputs:
          type: object
          additionalProperties:
            anyOf:
              - type: array
                items:
                  anyOf:
                    - type: string
                      maxLength: 1000
                    - type: number
                minItems: 1
                maxItems: 100000
              - $ref: '#/components/schemas/InputRange'
                description: Whole numbers or dates, from one to another.
          maxProperties: 20
          description: Lists or ranges, by name. The entry stands for each combination, with `{name}` filled in in `url`, `json`, `form` and `set`. A job may have 10 million.
        json:
          description: POST this as JSON.
        form:
          type: object
          additionalProperties:
            anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
          maxProperties: 500
          description: POST this, URL-encoded.
        steps:
          type: array
          items:
            $ref: '#/components/schemas/Step'
            description: A form to submit as a browser would. Never a login, a captcha or an upload.
          minItems: 1
          maxItems: 10
          description: Forms to submit in order, starting from the page at `url`. The last answer is the page.
      additionalProperties: false
      description: "A start entry: a URL, how to ask for it, and the caller's own data."
      title: StartUrl
    SuggestRequest:
      type: object
      required:
        - examples
      properties:
        html:
          type: string
          description: 'The text of the page: HTML, XML, JSON, CSV or plain text.'
        snapshotId:
          type: string
          minLength: 1
          maxLength: 100
          description: A stored snapshot to read in place of `html`.
        url:
          type: string
          minLength: 1
          maxLength: 16000
          description: "With `html`: the page's URL, for relative links."
        examples:
          type: object
          additionalProperties:
            anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
                    - type: boolean
          description: The value that each field has on this page, for up to 50 fields.
        locale:
          type: string
          minLength: 1
          maxLength: 50
          description: The `extract.locale` that the rules will be used with.
        each:
          type: string
          minLength: 1
          maxLength: 2000
          description: 'The `extract.each` that `list` is to have. Default: it is looked for.'
      additionalProperties: false
      description: A page, and values to find rules for.
      title: SuggestRequest
    SuggestedList:
      type: object
      required:
        - each
        - count
        - fields
        - values
        - alternatives
        - warnings
      properties:
        each:
          type: string
          description: To use as `extract.each`.
        key:
          type: string
          description: "To use as `extract.key`. It may name a field that was added for this: the item's link or code."
        count:
          type: integer
          description: The items on this page.
        fields:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/FieldRule'
            description: Where a field is found, and how it is read.
          description: A rule for each example that was found, to use as `extract.fields`.
        values:
          $ref: '#/components/schemas/FieldRecord'
          description: What those rules read where the examples stand.
        alternatives:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              required:
                - rule
                - doubts
              properties:
                rule:
                  $ref: '#/components/schemas/FieldRule'
                  description: It reads the same value.
                doubts:
                  type: array
                  items:
                    type: string
                  description: Why it may not hold on other pages.
          description: For each of those examples, up to three other rules that read it.
        warnings:
          type: array
          items:
            type: object
            required:
              - field
              - code
              - message
            properties:
              field:
                type: string
                description: The name of the example.
              code:
                type: string
                description: 'For programs: not_found, personal_data, not_tried, weak_rule, ambiguous.'
              message:
                type: string
                description: A plain sentence for people.
          description: Each example that has no rule, and each rule that may not hold on other pages.
      description: Rules that read every item, where the examples are those of one item of a list.
      title: SuggestedList
    Suggestions:
      type: object
      required:
        - fields
        - values
        - alternatives
        - warnings
      properties:
        fields:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/FieldRule'
            description: Where a field is found, and how it is read.
          description: A rule for each example that was found, to use as `extract.fields`.
        values:
          $ref: '#/components/schemas/FieldRecord'
          description: What those rules read where the examples stand.
        alternatives:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              required:
                - rule
                - doubts
              properties:
                rule:
                  $ref: '#/components/schemas/FieldRule'
                  description: It reads the same value.
                doubts:
                  type: array
                  items:
                    type: string
                  description: Why it may not hold on other pages.
          description: For each of those examples, up to three other rules that read it.
        warnings:
          type: array
          items:
            type: object
            required:
              - field
              - code
              - message
            properties:
              field:
                type: string
                description: The name of the example.
              code:
                type: string
                description: 'For programs: not_found, personal_data, not_tried, weak_rule, ambiguous.'
              message:
                type: string
                description: A plain sentence for people.
          description: Each example that has no rule, and each rule that may not hold on other pages.
        list:
          $ref: '#/components/schemas/SuggestedList'
          description: Rules that read every item, where the examples are those of one item of a list.
      description: Rules that read the examples.
      title: Suggestions
    RuleSuggestion:
      type: object
      required:
        - rule
        - checkedPages
        - matchedPages
        - checkedRecords
        - matchedRecords
        - doubts
      properties:
        rule:
          $ref: '#/components/schemas/FieldRule'
          description: To use in place of the field's rule.
        each:
          type: string
          description: To use in place of `extract.each`, where that no longer matches.
        override:
          type: integer
          description: The index in `overrides` of the entry that holds for the checked pages.
        checkedPages:
          type: integer
          description: The pages on which it was tried.
        matchedPages:
          type: integer
          description: Those on which it found a last good value.
        checkedRecords:
          type: integer
          description: The records of those pages for which it was tried.
        matchedRecords:
          type: integer
          description: Those whose last good value it found. The others may have changed.
        doubts:
          type: array
          items:
            type: string
          description: Why it may not hold on other pages.
      description: A rule that finds the last good values in the new snapshots. It is never applied unasked.
      title: RuleSuggestion
    Outcome:
      type: string
      enum:
        - pending
        - fetched
        - skipped
        - failed
      description: The outcome of a page.
      title: Outcome
    Change:
      type: string
      enum:
        - new
        - changed
        - unchanged
        - gone
      description: How a page compares with the last time that its series fetched it.
      title: Change
    DiffEntry:
      type: object
      required:
        - record
        - field
        - before
        - after
      properties:
        record:
          $ref: '#/components/schemas/FieldValue'
          description: The value of the `extract.key` field, or else an index into `records`.
        field:
          type: string
          description: The name of the field.
        before:
          $ref: '#/components/schemas/FieldValue'
          description: Null for a record that is new.
        after:
          $ref: '#/components/schemas/FieldValue'
          description: Null for a record that was removed.
      description: One field that changed.
      title: DiffEntry
    Page:
      type: object
      required:
        - url
        - finalUrl
        - depth
        - meta
        - inputs
        - pageNumber
        - pagingEnd
        - outcome
        - reason
        - httpStatus
        - change
        - diff
        - records
        - warnings
        - snapshotId
        - fromSnapshot
        - fetchedAt
      properties:
        url:
          type: string
          description: The URL as it was given or found.
        finalUrl:
          description: Where the fetch ended, after redirects. Null without an answer.
          anyOf:
            - type: string
            - type: 'null'
        depth:
          type: integer
          description: Links between a start URL and this page.
        meta:
          description: What the caller sent with the URL, or null.
        inputs:
          description: The inputs of the start entry that led here.
          anyOf:
            - type: object
              additionalProperties:
                anyOf:
                  - type: string
                    maxLength: 1000
                  - type: number
            - type: 'null'
        pageNumber:
          description: 1 for a start entry, and on from there for its further pages. Null for a found page.
          anyOf:
            - type: integer
            - type: 'null'
        pagingEnd:
          description: "On a listing's last page, why paging stopped: no_next, repeated, no_records, past_the_end, error_answer, nofollow, not_followed, capped."
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        outcome:
          $ref: '#/components/schemas/Outcome'
          description: The outcome of a page.
        reason:
          description: Why it was skipped (robots_disallowed, robots_unreachable, host_blocked, host_unavailable, do_not_crawl, rights_reserved, private_address, out_of_scope, login_required, capped, cancelled, no_snapshot) or failed (wall, http_error, timeout, network_error, too_large, too_complex, too_many_redirects, bad_response, render_failed, interrupted, not_found, maintenance, consent_required, form_refused, form_not_found, session_lost).
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        httpStatus:
          description: The status of the last answer.
          anyOf:
            - type: integer
            - type: 'null'
        change:
          description: How a page compares with the last time that its series fetched it.
          anyOf:
            - $ref: '#/components/schemas/Change'
            - type: 'null'
        diff:
          type: array
          items:
            $ref: '#/components/schemas/DiffEntry'
            description: One field that changed.
          description: The fields that changed.
        records:
          type: array
          items:
            $ref: '#/components/schemas/FieldRecord'
            description: 'One record: a value for each field, in the order of the rules.'
          description: Empty where `extract` does not apply.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: 'What was read, but is not whole or not sure: redirected, maybe_gone, not_compared, request_refused, not_whole, no_text, form_returned, more_pages, no_total, cut_value, unsure_value, erased.'
        snapshotId:
          description: The stored body, if there is one.
          anyOf:
            - type: string
            - type: 'null'
        fromSnapshot:
          type: boolean
          description: It was read from a snapshot within `maxAgeSeconds`, with no request.
        fetchedAt:
          description: When it was answered. With `fromSnapshot`, that was for an earlier job.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
      description: One URL of a job.
      title: Page
    PageList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Page'
            description: One URL of a job.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: PageList
    LoggedRequest:
      type: object
      required:
        - jobId
        - host
        - kind
        - method
        - url
        - startedAt
        - durationMs
        - httpStatus
        - error
        - bytes
        - waitedMs
        - waitReason
        - requiredMs
        - holdMs
        - robotsId
      properties:
        jobId:
          description: The job that it was sent for. Null for a preflight.
          anyOf:
            - type: string
            - type: 'null'
        host:
          type: string
          description: The host that it was paced under.
        kind:
          type: string
          description: '`page`, `robots`, `tdmrep`, `sitemap`, `probe` or `resource`.'
        method:
          type: string
          description: '`GET`, `HEAD` or `POST`.'
        url:
          type: string
          description: What was asked for.
        startedAt:
          type: string
          format: date-time
          description: When it was sent.
        durationMs:
          type: number
          description: Until the end of the answer.
        httpStatus:
          description: Null without an answer.
          anyOf:
            - type: integer
            - type: 'null'
        error:
          description: "`wall`, or why no whole answer came, such as `timeout`. `possibly_sent` marks the request that was next when a worker was lost: it may never have been sent, and `startedAt` is when that worker's lease ran out."
          anyOf:
            - type: string
            - type: 'null'
        bytes:
          type: integer
          description: The size of the body received.
        waitedMs:
          description: The pause since the lane's previous answer. Null for its first request.
          anyOf:
            - type: number
            - type: 'null'
        waitReason:
          type: string
          description: What decided the length of that pause.
        requiredMs:
          type: integer
          description: The shortest pause allowed before it.
        holdMs:
          description: The hold that its answer put on the lane.
          anyOf:
            - type: number
            - type: 'null'
        robotsId:
          description: The version of robots.txt that allowed it.
          anyOf:
            - type: string
            - type: 'null'
      description: One request that the service sent.
      title: LoggedRequest
    RequestList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/LoggedRequest'
            description: One request that the service sent.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: RequestList
    MissingPage:
      type: object
      required:
        - url
      properties:
        url:
          type: string
          description: Its URL.
      description: A page that the last run fetched.
      title: MissingPage
    MissingPageList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/MissingPage'
            description: A page that the last run fetched.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: MissingPageList
    Sitemap:
      type: object
      required:
        - url
        - entries
        - problem
      properties:
        url:
          type: string
          description: Its URL.
        entries:
          description: The URLs or sitemaps in it. Null until it is read.
          anyOf:
            - type: integer
            - type: 'null'
        problem:
          description: Why it was not read, or not to its end.
          anyOf:
            - type: string
            - type: 'null'
      description: A sitemap file that a job found.
      title: Sitemap
    SitemapList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Sitemap'
            description: A sitemap file that a job found.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: SitemapList
    DeliveryStatus:
      type: string
      enum:
        - pending
        - delivered
        - failed
      description: A delivery is `failed` once it will not be tried again.
      title: DeliveryStatus
    Delivery:
      type: object
      required:
        - id
        - type
        - channel
        - status
        - payload
        - attempts
        - nextAttemptAt
        - createdAt
      properties:
        id:
          type: string
          description: The same for every attempt.
        type:
          type: string
          enum:
            - job.finished
            - page.changed
            - host.blocked
            - alert
          description: An event for the job's webhook, or an alert.
        channel:
          description: An alert's channel.
          anyOf:
            - type: string
            - type: 'null'
        status:
          $ref: '#/components/schemas/DeliveryStatus'
          description: A delivery is `failed` once it will not be tried again.
        payload:
          description: 'The body sent: `{ type, timestamp, data }`.'
        attempts:
          type: array
          items:
            type: object
            required:
              - at
              - httpStatus
              - error
            properties:
              at:
                type: string
                format: date-time
                description: When the call was made.
              httpStatus:
                description: Null without an answer.
                anyOf:
                  - type: integer
                  - type: 'null'
              error:
                description: What went wrong.
                anyOf:
                  - type: string
                  - type: 'null'
          description: The calls made so far.
        nextAttemptAt:
          description: When it is tried next.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        createdAt:
          type: string
          format: date-time
          description: When the event happened.
      description: One webhook event or alert.
      title: Delivery
    DeliveryList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
            description: One webhook event or alert.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: DeliveryList
    FieldTally:
      type: object
      required:
        - filled
        - empty
        - outOfRange
      properties:
        filled:
          type: integer
          description: Records with a value, in range or not.
        empty:
          type: integer
          description: Records without one.
        outOfRange:
          type: integer
          description: Values outside the rule's `min` and `max`.
      description: How often one field was found.
      title: FieldTally
    HealthWarning:
      type: object
      required:
        - code
        - host
        - field
        - message
      properties:
        code:
          type: string
          description: 'For programs: field_empty, field_not_found, copies_differ, many_missing, pages_unsure, pages_left, values_unsure.'
        host:
          description: Where. Null if the job was judged as a whole.
          anyOf:
            - type: string
            - type: 'null'
        field:
          type: string
          description: The name of the field. Empty where it is not about one.
        message:
          type: string
          description: What is wrong.
        suggestion:
          $ref: '#/components/schemas/RuleSuggestion'
          description: A rule that finds the last good values in the new snapshots. It is never applied unasked.
        noSuggestion:
          $ref: '#/components/schemas/Reason'
          description: 'Why a `field_empty` warning has no suggestion: no_snapshots, too_few, no_rule, carried, too_complex, not_tried.'
      description: Something that a person should look at.
      title: HealthWarning
    JobHealth:
      type: object
      required:
        - fields
        - warnings
      properties:
        fields:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/FieldTally'
            description: How often one field was found.
          description: By the name of the field.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/HealthWarning'
            description: Something that a person should look at.
          description: The first 200. Until the job ends, its fields are only compared with the series' last run.
      description: Whether the rules still find their fields.
      title: JobHealth
    JobDoubts:
      type: object
      required:
        - changes
        - missing
      properties:
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: "Why something may have changed or gone unnoticed: running, retry, reextract, first_run, all_new, nothing_fetched, not_compared, or the code of a host's `incompleteBecause` or of a health warning."
        missing:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: "Why its list of missing pages may lack some: running, retry, reextract, no_earlier_run, or the code of a host's `incompleteBecause`."
      description: What a job could not tell. Both lists are empty if it could.
      title: JobDoubts
    AlertTrialResult:
      type: object
      required:
        - items
        - nextCursor
        - checked
        - checkedBackTo
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/RecordChange'
            description: One change of one record.
          description: The changes that would have fired.
        nextCursor:
          description: Send it as `cursor` to look further back. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
        checked:
          type: integer
          description: "The changes that this call tried: those of a kind that could fire, after a host's first run."
        checkedBackTo:
          description: When the oldest change that this call read was found.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
      description: One slice of a trial.
      title: AlertTrialResult
    SentAlert:
      type: object
      required:
        - id
        - jobId
        - alert
        - channel
        - count
        - trouble
        - status
        - attempts
        - nextAttemptAt
        - createdAt
      properties:
        id:
          type: string
          description: The id of its delivery.
        jobId:
          description: The run that it is about. Null if that did not start.
          anyOf:
            - type: string
            - type: 'null'
        alert:
          type: string
          description: Its title.
        channel:
          type: string
          description: Where it goes.
        count:
          type: integer
          description: The changes that fired it.
        trouble:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: The trouble that it tells of.
        status:
          $ref: '#/components/schemas/DeliveryStatus'
          description: A delivery is `failed` once it will not be tried again.
        attempts:
          type: array
          items:
            type: object
            required:
              - at
              - httpStatus
              - error
            properties:
              at:
                type: string
                format: date-time
                description: When it was made.
              httpStatus:
                description: Null without an answer, and for email.
                anyOf:
                  - type: integer
                  - type: 'null'
              error:
                description: What went wrong.
                anyOf:
                  - type: string
                  - type: 'null'
          description: The attempts made so far.
        nextAttemptAt:
          description: When it is tried next.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        createdAt:
          type: string
          format: date-time
          description: When the alert fired.
      description: One message of an alert.
      title: SentAlert
    SentAlertList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/SentAlert'
            description: One message of an alert.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: SentAlertList
    AlertCondition:
      type: object
      properties:
        kind:
          anyOf:
            - type: string
              enum:
                - new
                - changed
                - gone
                - back
              description: A kind of change.
            - type: array
              items:
                type: string
                enum:
                  - new
                  - changed
                  - gone
                  - back
                description: A kind of change.
              minItems: 1
              maxItems: 4
          description: The change is of this kind, or of one of these. Only this lets `gone` fire.
        field:
          type: string
          minLength: 1
          maxLength: 200
          description: The field to compare.
        fallsByPercent:
          type: number
          minimum: 0
          maximum: 100
          description: The field falls from its last value by at least this much. 0 means by any amount.
        risesByPercent:
          type: number
          minimum: 0
          maximum: 1000000
          description: The field rises from its last value by at least this much. 0 means by any amount.
        lowestInDays:
          type: integer
          minimum: 1
          maximum: 36500
          description: The field falls under every value that it had in this time.
        below:
          type: number
          description: The field is less than this.
        above:
          type: number
          description: The field is more than this.
        becomes:
          anyOf:
            - type: string
              maxLength: 1000
            - type: number
            - type: boolean
            - type: 'null'
          description: The field, or an entry of its list, is exactly this. Null means empty.
        contains:
          type: string
          minLength: 1
          maxLength: 1000
          description: The field has this text in it, in any letter case.
        trouble:
          type: boolean
          description: The run is blocked, failed, incomplete or warned of, or is long overdue. It stands alone.
      additionalProperties: false
      description: A `kind`, a `field` with comparisons, or `trouble`.
      title: AlertCondition
    Alert:
      type: object
      required:
        - channel
        - when
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
          description: 'The title of its messages. Default: its conditions in words.'
        channel:
          type: string
          minLength: 1
          maxLength: 100
          description: The name of a stored channel.
        when:
          type: array
          items:
            $ref: '#/components/schemas/AlertCondition'
            description: A `kind`, a `field` with comparisons, or `trouble`.
          minItems: 1
          maxItems: 20
          description: Conditions that must all hold.
      additionalProperties: false
      description: Whom to tell, and of what. It sends at most one message for a run.
      title: Alert
    AlertTrial:
      type: object
      required:
        - when
      properties:
        when:
          type: array
          items:
            $ref: '#/components/schemas/AlertCondition'
            description: A `kind`, a `field` with comparisons, or `trouble`.
          minItems: 1
          maxItems: 20
          description: Conditions that must all hold.
      additionalProperties: false
      description: Conditions to try.
      title: AlertTrial
    ScheduleAlertsRequest:
      type: object
      required:
        - alerts
      properties:
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: All its alerts. An empty list removes them.
      additionalProperties: false
      description: A schedule's new alerts.
      title: ScheduleAlertsRequest
    ScheduleAlerts:
      type: object
      required:
        - alerts
        - fields
      properties:
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          description: The alerts of its job.
        fields:
          type: array
          items:
            type: object
            required:
              - name
              - isNumber
            properties:
              name:
                type: string
                description: What a condition calls it.
              isNumber:
                type: boolean
                description: Whether it is read as one number, which a comparison of numbers needs.
          description: The fields that conditions may name.
      description: A schedule's alerts.
      title: ScheduleAlerts
    Paging:
      type: object
      properties:
        link:
          type: string
          minLength: 1
          maxLength: 2000
          description: A CSS selector of the link, submit button or postback link to the next page.
        json:
          type: string
          minLength: 1
          maxLength: 500
          description: The path of the next page's URL or, with `param`, of its cursor.
        param:
          type: string
          minLength: 1
          maxLength: 200
          description: 'Where the cursor or a counter goes: a query parameter, a form field, or a path in a JSON body.'
        start:
          type: integer
          minimum: 0
          maximum: 1000000000
          description: "The counter's value on the first page. Default: the request's own, else 1."
        step:
          anyOf:
            - type: integer
              minimum: 1
              maximum: 1000000
            - type: string
              enum:
                - records
          description: 'What each page adds to the counter: a number, or its count of records. Default: 1.'
        total:
          anyOf:
            - type: string
              maxLength: 2000
            - $ref: '#/components/schemas/FieldRule'
              description: Where a field is found, and how it is read.
          description: The site's own count, on the first page. With fewer records, the job is `incomplete`.
        totalHeader:
          type: string
          minLength: 1
          maxLength: 200
          description: A response header that has that count.
      additionalProperties: false
      description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
      title: Paging
    Override:
      type: object
      properties:
        host:
          type: string
          minLength: 1
          maxLength: 300
          description: The host that it is for, with or without `www.`.
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 100
          description: The URLs that it is for. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
      additionalProperties: false
      description: Options that replace the job's. `extract` merges, and its `fields` by name.
      title: Override
    WebhookType:
      type: string
      enum:
        - job.finished
        - page.changed
        - host.blocked
      description: What a webhook announces.
      title: WebhookType
    Purpose:
      type: string
      enum:
        - analysis
        - search
        - ai-input
        - ai-train
      description: What the data is for. Sites may reserve some uses.
      title: Purpose
    JobRequest:
      type: object
      required:
        - urls
      properties:
        urls:
          type: array
          items:
            anyOf:
              - type: string
              - $ref: '#/components/schemas/StartUrl'
                description: "A start entry: a URL, how to ask for it, and the caller's own data."
          minItems: 1
          description: A list of up to 100,000 URLs to start from. Blank entries are dropped, duplicates are merged under the first `meta`, and a missing scheme means https. A fragment is dropped, unless it is a `#/route` to render.
        name:
          description: A label.
          anyOf:
            - type: string
              maxLength: 500
            - type: 'null'
        series:
          type: string
          minLength: 1
          maxLength: 500
          description: 'What changes are measured against. Default: `name`, else derived from `urls` and the rules.'
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        sitemaps:
          anyOf:
            - type: boolean
            - type: array
              items:
                type: string
              maxItems: 1000
          description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.'
        scope:
          type: string
          enum:
            - host
            - domain
          description: "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`."
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        exclude:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: 'The time allowed for a whole response. Default: 30000.'
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 20
          description: 'Attempts at each URL, robots.txt included. Default: 4.'
        maxBodyBytes:
          type: integer
          minimum: 1
          maximum: 104857600
          description: 'The largest body, after decompression. Default: 10485760.'
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        snapshots:
          type: boolean
          description: 'Whether page bodies are kept. Default: true.'
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'Compared with the uses that each site reserves. Default: `analysis`.'
        maxPages:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: The most pages to request. Retries and redirects do not count.
        maxDepth:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The most links between a start URL, at depth 0, and a page.
        maxDurationSeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The longest that the job may run.
        maxPagesPerHost:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more."
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: This job's pause between requests to a host. A value under the operator's floor is raised to it.
        maxAgeSeconds:
          type: integer
          minimum: 0
          maximum: 31622400
          description: 'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
        cookies:
          type: boolean
          description: Keep an anonymous session at each host until the job ends. A job with `steps` always does.
        legalBasis:
          type: string
          minLength: 1
          maxLength: 2000
          description: Why personal data may be kept. It is shown in the conduct report.
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: Messages to send when the job ends.
        webhook:
          type: object
          required:
            - url
            - secret
          properties:
            url:
              type: string
              description: Where to POST the events.
            secret:
              type: string
              maxLength: 200
              description: '`whsec_` and 16 or more random bytes in base64. It is never shown again.'
            events:
              type: array
              items:
                $ref: '#/components/schemas/WebhookType'
                description: What a webhook announces.
              minItems: 1
              maxItems: 10
              description: 'Which to send. Default: all.'
          additionalProperties: false
          description: Signed calls, as Standard Webhooks describes, when things happen.
      additionalProperties: false
      description: What to crawl, and what to keep.
      title: JobRequest
    JobSpec:
      type: object
      required:
        - follow
        - redactSelectors
        - render
        - sitemaps
        - scope
        - include
        - exclude
        - timeoutMs
        - maxAttempts
        - maxBodyBytes
        - headers
        - personalData
        - snapshots
        - purpose
      properties:
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        sitemaps:
          anyOf:
            - type: boolean
            - type: array
              items:
                type: string
              maxItems: 1000
          description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.'
        scope:
          type: string
          enum:
            - host
            - domain
          description: "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`."
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        exclude:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: 'The time allowed for a whole response. Default: 30000.'
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 20
          description: 'Attempts at each URL, robots.txt included. Default: 4.'
        maxBodyBytes:
          type: integer
          minimum: 1
          maximum: 104857600
          description: 'The largest body, after decompression. Default: 10485760.'
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        snapshots:
          type: boolean
          description: 'Whether page bodies are kept. Default: true.'
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'Compared with the uses that each site reserves. Default: `analysis`.'
        maxPages:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: The most pages to request. Retries and redirects do not count.
        maxDepth:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The most links between a start URL, at depth 0, and a page.
        maxDurationSeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The longest that the job may run.
        maxPagesPerHost:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more."
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: This job's pause between requests to a host. A value under the operator's floor is raised to it.
        maxAgeSeconds:
          type: integer
          minimum: 0
          maximum: 31622400
          description: 'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
        cookies:
          type: boolean
          description: Keep an anonymous session at each host until the job ends. A job with `steps` always does.
        legalBasis:
          type: string
          minLength: 1
          maxLength: 2000
          description: Why personal data may be kept. It is shown in the conduct report.
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: Messages to send when the job ends.
        webhook:
          type: object
          required:
            - url
            - events
          properties:
            url:
              type: string
              description: Where to POST the events.
            events:
              type: array
              items:
                $ref: '#/components/schemas/WebhookType'
                description: What a webhook announces.
              minItems: 1
              maxItems: 10
              description: 'Which to send. Default: all.'
          description: The webhook, without its secret.
      description: A job's options, with their defaults filled in.
      title: JobSpec
    SampleRequest:
      type: object
      required:
        - url
      properties:
        url:
          type: string
          description: A URL of the job.
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
      additionalProperties: false
      description: A URL, and those of a job's options that shape what is stored of a page.
      title: SampleRequest
    Sample:
      type: object
      required:
        - url
        - snapshot
      properties:
        url:
          type: string
          description: The URL as a job would ask for it.
        snapshot:
          description: Null if the URL has none that was made with these options.
          anyOf:
            - type: object
              required:
                - id
                - url
                - lastSeenAt
              properties:
                id:
                  type: string
                  description: To send as `snapshotId`.
                url:
                  type: string
                  description: Where the fetch ended, after redirects.
                lastSeenAt:
                  type: string
                  format: date-time
                  description: When it was last fetched.
            - type: 'null'
        override:
          type: integer
          description: The index in `overrides` of the entry that holds for the page.
      description: The stored page on which a job's rules can be tried.
      title: Sample
    ScheduleAtHost:
      type: object
      required:
        - id
        - name
        - series
        - paused
        - nextRunAt
        - reach
      properties:
        id:
          type: string
          description: The schedule.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: The series of its runs.
        paused:
          type: boolean
          description: Whether it is paused.
        nextRunAt:
          description: When it next runs.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        reach:
          type: string
          enum:
            - start_url
            - links
            - redirect
          description: '`start_url`: it lists what is erased, or a URL that has redirected there. `links`: it may find it by links, further pages, sitemaps, searches or scripts. `redirect`: only a redirect could lead there.'
      description: A schedule that starts at a host, or has been there.
      title: ScheduleAtHost
    ErasurePreview:
      type: object
      required:
        - host
        - urls
        - otherUrls
        - otherUrlCount
        - snapshots
        - pageVersions
        - records
        - series
        - requests
        - dependentPages
        - isWhole
        - schedules
        - scheduleCount
        - openJobs
        - isHostClosed
      properties:
        host:
          type: string
          description: The host, as it is stored.
        urls:
          description: The spellings that the URL stands for. Null for a whole host.
          anyOf:
            - type: array
              items:
                type: string
            - type: 'null'
        otherUrls:
          type: array
          items:
            type: string
          description: The first 20 redirect targets and further pages that are erased with it.
        otherUrlCount:
          type: integer
          description: All of those.
        snapshots:
          type: integer
          description: The stored bodies of all these URLs.
        pageVersions:
          type: integer
          description: The versions of these pages' records.
        records:
          type: integer
          description: The records that go with their history.
        series:
          type: array
          items:
            type: object
            required:
              - series
              - records
            properties:
              series:
                type: string
                description: Its name.
              records:
                type: integer
                description: Its records that go.
          description: The first 20 series that lose records.
        requests:
          type: integer
          description: Entries of the request log that lose their URL.
        dependentPages:
          type: integer
          description: Other pages that redirected here, or were given fields from here. Their records go too, and are not counted.
        isWhole:
          type: boolean
          description: 'False if there may be more: counting stops at 10,000 of a kind, and at 20 series or hosts.'
        schedules:
          type: array
          items:
            $ref: '#/components/schemas/ScheduleAtHost'
            description: A schedule that starts at a host, or has been there.
          description: The first 20 that could fetch it again, with those that list it first.
        scheduleCount:
          type: integer
          description: All of those.
        openJobs:
          type: integer
          description: Jobs that still have requests to send to the host.
        isHostClosed:
          type: boolean
          description: Whether the host's policy stops all requests to it.
      description: What an erasure would take, and what could fetch it again.
      title: ErasurePreview
    State:
      type: object
      required:
        - records
        - firstSeenAt
        - lastSeenAt
        - goneAt
      properties:
        records:
          type: array
          items:
            $ref: '#/components/schemas/FieldRecord'
            description: 'One record: a value for each field, in the order of the rules.'
          description: The records as they were then.
        firstSeenAt:
          type: string
          format: date-time
          description: When it was first fetched.
        lastSeenAt:
          type: string
          format: date-time
          description: When a fetch last confirmed it.
        goneAt:
          description: Since when the page had gone.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
      description: One version of a URL's records in a series.
      title: State
    Snapshot:
      type: object
      required:
        - id
        - url
        - firstSeenAt
        - lastSeenAt
        - redacted
        - contentType
        - size
        - sha256
        - originalSha256
      properties:
        id:
          type: string
          description: A UUID.
        url:
          type: string
          description: The URL that served it, after redirects.
        firstSeenAt:
          type: string
          format: date-time
          description: When it was first fetched.
        lastSeenAt:
          type: string
          format: date-time
          description: When a fetch last confirmed it.
        redacted:
          type: boolean
          description: Whether it went through the removal of personal data.
        contentType:
          description: The `Content-Type` that the site sent.
          anyOf:
            - type: string
            - type: 'null'
        size:
          type: integer
          description: The length of its body in bytes.
        sha256:
          type: string
          description: The digest of its body, in hex.
        originalSha256:
          description: The digest of the body as it first came, before redaction. Null in an old snapshot.
          anyOf:
            - type: string
            - type: 'null'
      description: One stored version of a page.
      title: Snapshot
    StateList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/State'
            description: One version of a URL's records in a series.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: StateList
    SnapshotList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Snapshot'
            description: One stored version of a page.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: SnapshotList
    LatencyPolicy:
      type: object
      properties:
        enabled:
          type: boolean
          description: 'Default: true.'
        burnIn:
          type: integer
          minimum: 2
          maximum: 10000
          description: 'Good responses that make a baseline. Default: 100.'
        burnInDelayMs:
          type: integer
          minimum: 0
          maximum: 3600000
          description: 'The pause until there is a baseline. Default: the ordinary pause.'
        window:
          type: integer
          minimum: 1
          maximum: 1000
          description: 'Responses in the running mean. Default: 25.'
        chokePoint:
          type: number
          minimum: 0
          maximum: 100
          description: 'Standard deviations from baseline to threshold. Default: 2.'
        slowDownAfter:
          type: integer
          minimum: 1
          maximum: 10000
          description: 'Times over the threshold that add a step. Default: 20.'
        speedUpAfter:
          type: integer
          minimum: 1
          maximum: 10000
          description: 'Times in a row under it that take one off. Default: 20.'
        stepMs:
          type: integer
          minimum: 1
          maximum: 3600000
          description: 'The size of a step. Default: 5000.'
        maxMs:
          type: integer
          minimum: 0
          maximum: 3600000
          description: 'The most that steps add up to. Default: 30000.'
        minRiseMs:
          type: integer
          minimum: 0
          maximum: 3600000
          description: 'The minimum distance from baseline to threshold. Default: 100.'
        categories:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 2000
          maxProperties: 20
          description: Path patterns with a baseline of their own, by name.
      additionalProperties: false
      description: How the pause grows when the host answers more slowly than usual.
      title: LatencyPolicy
    CrawlWindow:
      type: object
      required:
        - from
        - to
      properties:
        from:
          type: string
          description: When it opens, such as `01:00`.
        to:
          type: string
          description: When it closes, such as `06:00`. It may cross midnight.
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: "The site's IANA time zone. Default: UTC."
      additionalProperties: false
      description: The hours outside which nothing is sent, not even for robots.txt.
      title: CrawlWindow
    TermsReview:
      type: object
      required:
        - verdict
      properties:
        url:
          type: string
          minLength: 1
          maxLength: 8000
          description: Where the terms are.
        reviewedAt:
          type: string
          minLength: 1
          maxLength: 50
          description: When they were read, as an ISO 8601 date or time.
        verdict:
          type: string
          enum:
            - allows
            - forbids
          description: '`allows` or `forbids`, which works as `doNotCrawl`.'
        note:
          type: string
          minLength: 1
          maxLength: 5000
          description: What was found.
      additionalProperties: false
      description: A person's reading of the site's terms.
      title: TermsReview
    HostPolicy:
      type: object
      properties:
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: The shortest pause for this host. The operator's floor still holds.
        latency:
          $ref: '#/components/schemas/LatencyPolicy'
          description: How the pause grows when the host answers more slowly than usual.
        lane:
          type: string
          minLength: 1
          maxLength: 200
          description: Hosts with the same lane take turns, one request at a time, and share holds. Each keeps its own pause.
        robotsForbidden:
          type: string
          enum:
            - allow
            - disallow
          description: 'What a robots.txt that answers 401 or 403 means. Default: `disallow`.'
        window:
          $ref: '#/components/schemas/CrawlWindow'
          description: The hours outside which nothing is sent, not even for robots.txt.
        doNotCrawl:
          type: boolean
          description: Nothing is sent, ever.
        terms:
          $ref: '#/components/schemas/TermsReview'
          description: A person's reading of the site's terms.
        licence:
          type: string
          minLength: 1
          maxLength: 2000
          description: The agreement that lifts the site's reservation of rights.
      additionalProperties: false
      description: What an operator has decided about a host.
      title: HostPolicy
    HostState:
      type: string
      enum:
        - idle
        - active
        - waiting
        - blocked
      description: '`active` is being crawled, `waiting` has work or a hold, and `blocked` put up a wall.'
      title: HostState
    Wall:
      type: object
      required:
        - url
        - httpStatus
        - evidence
      properties:
        url:
          type: string
          description: The URL that answered with the wall.
        httpStatus:
          description: The status that it came with.
          anyOf:
            - type: integer
            - type: 'null'
        evidence:
          type: string
          description: What showed it to be a wall.
      description: A challenge or refusal that blocked a host.
      title: Wall
    Host:
      type: object
      required:
        - host
        - lane
        - laneSize
        - state
        - reason
        - nextRequestAt
        - delayMs
        - delayReason
        - lastResponseAt
        - blockedAt
        - wall
        - policy
      properties:
        host:
          type: string
          description: 'Its name: lower case, without port or leading `www.`.'
        lane:
          type: string
          description: The lane that paces it.
        laneSize:
          type: integer
          description: The hosts in that lane, with this one.
        state:
          $ref: '#/components/schemas/HostState'
          description: '`active` is being crawled, `waiting` has work or a hold, and `blocked` put up a wall.'
        reason:
          description: 'Why it waits: wall, do_not_crawl, queued, scheduled, floor, policy, job, crawl_delay, error_delay, latency, retry_after, rate_limit, backoff, window, spread, takeover, lane, other_job, rendering.'
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        nextRequestAt:
          description: The earliest time of the next request. Null while none is coming.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        delayMs:
          type: integer
          description: The pause before the next request, apart from holds. It may be a job's own delay or spread.
        delayReason:
          type: string
          enum:
            - floor
            - policy
            - job
            - crawl_delay
            - error_delay
            - latency
            - retry_after
            - rate_limit
            - backoff
            - window
            - spread
            - takeover
          description: What decides that pause.
        lastResponseAt:
          description: When its last answer ended.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        blockedAt:
          description: When it was blocked.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        wall:
          description: What blocked it.
          anyOf:
            - $ref: '#/components/schemas/Wall'
            - type: 'null'
        policy:
          $ref: '#/components/schemas/HostPolicy'
          description: What an operator has decided about a host.
      description: A host.
      title: Host
    HostList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Host'
            description: A host.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: HostList
    LatencyCategory:
      type: object
      required:
        - name
        - phase
        - samples
        - baseline
        - thresholdMs
        - windowMeanMs
        - minMs
        - medianMs
        - p95Ms
        - maxMs
      properties:
        name:
          type: string
          description: '`default`, or a name from the policy. Answers of 304 have a category of their own.'
        phase:
          type: string
          enum:
            - burn_in
            - steady
            - strained
          description: '`strained` is over the threshold.'
        samples:
          type: array
          items:
            type: object
            required:
              - at
              - ms
            properties:
              at:
                type: string
                format: date-time
                description: When it ended.
              ms:
                type: number
                description: How long it took.
          description: The latest responses, oldest first.
        baseline:
          description: The usual response time. Null during burn-in.
          anyOf:
            - type: object
              required:
                - meanMs
                - deviationMs
              properties:
                meanMs:
                  type: number
                  description: The mean.
                deviationMs:
                  type: number
                  description: The standard deviation.
            - type: 'null'
        thresholdMs:
          description: A running mean over this slows the crawl.
          anyOf:
            - type: number
            - type: 'null'
        windowMeanMs:
          description: The running mean.
          anyOf:
            - type: number
            - type: 'null'
        minMs:
          type: number
          description: The quickest sample.
        medianMs:
          type: number
          description: The middle sample.
        p95Ms:
          type: number
          description: The 95th percentile of the samples.
        maxMs:
          type: number
          description: The slowest sample.
      description: The response times of one kind of page.
      title: LatencyCategory
    HostLatency:
      type: object
      required:
        - enabled
        - delayMs
        - categories
      properties:
        enabled:
          type: boolean
          description: Whether response times affect the pause.
        delayMs:
          type: number
          description: The pause that they require now.
        categories:
          type: array
          items:
            $ref: '#/components/schemas/LatencyCategory'
            description: The response times of one kind of page.
          description: The categories that have samples.
      description: A host's response times.
      title: HostLatency
    JobStatus:
      type: string
      enum:
        - queued
        - running
        - paused
        - completed
        - blocked
        - failed
        - cancelled
      description: A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`.
      title: JobStatus
    JobCounts:
      type: object
      required:
        - pending
        - fetched
        - skipped
        - failed
        - new
        - changed
        - unchanged
        - gone
      properties:
        pending:
          type: integer
          description: Pages still to do.
        fetched:
          type: integer
          description: Pages answered with 2xx or 304.
        skipped:
          type: integer
          description: Pages that were skipped, each with a reason.
        failed:
          type: integer
          description: Pages that were tried without success.
        new:
          type: integer
          description: Pages that the series had not fetched before.
        changed:
          type: integer
          description: Pages that differ from the last time.
        unchanged:
          type: integer
          description: Pages that are as they were.
        gone:
          type: integer
          description: Pages that were there before, and now answer 404 or 410, or say that they have gone.
      description: The first four add up to the job's pages.
      title: JobCounts
    JobRecords:
      type: object
      required:
        - seen
        - new
        - changed
        - gone
        - back
      properties:
        seen:
          type: integer
          description: Records that it came across. Until it ends, one on several pages counts for each.
        new:
          type: integer
          description: Records that the series had not seen before.
        changed:
          type: integer
          description: Records in which a field differs.
        gone:
          type: integer
          description: Records that have gone. They are counted when the job ends.
        back:
          type: integer
          description: Records that had gone, and were seen again.
      description: What a job found out about the records of its series.
      title: JobRecords
    LeftReason:
      type: string
      enum:
        - action
        - form
        - view
        - nofollow
        - next_page
        - trap
        - file
      description: Why a link was left. `linksLeft` explains each.
      title: LeftReason
    LinksLeft:
      type: object
      required:
        - total
        - isLowerBound
        - reasons
      properties:
        total:
          type: integer
          description: Each URL counts once, and not at all if the job came to it in another way.
        isLowerBound:
          type: boolean
          description: 'There may be more: a count stops at 10000.'
        reasons:
          type: object
          required:
            - action
            - form
            - view
            - nofollow
            - next_page
            - trap
            - file
          properties:
            action:
              type: integer
              description: It would change something, such as a cart or a vote.
            form:
              type: integer
              description: It leads to a form to sign in, edit or reply.
            view:
              type: integer
              description: It leads to another order, layout or version of a page.
            nofollow:
              type: integer
              description: It or its page says `nofollow`.
            next_page:
              type: integer
              description: It says `nofollow`, and leads to a further page of a listing.
            trap:
              type: integer
              description: Its path or query would grow for ever.
            file:
              type: integer
              description: It leads to a file that the job did not ask for.
          description: The count for each reason.
      description: Links within the job's scope and patterns that it did not follow.
      title: LinksLeft
    LeftLink:
      type: object
      required:
        - url
        - reason
        - foundOn
      properties:
        url:
          type: string
          description: Where it leads.
        reason:
          $ref: '#/components/schemas/LeftReason'
          description: Why a link was left. `linksLeft` explains each.
        foundOn:
          description: The URL of the first page that had it.
          anyOf:
            - type: string
            - type: 'null'
      description: A link that a job did not follow.
      title: LeftLink
    LeftLinkList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/LeftLink'
            description: A link that a job did not follow.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: LeftLinkList
    Estimate:
      type: object
      required:
        - endsAt
        - isLowerBound
        - uncounted
      properties:
        endsAt:
          type: string
          format: date-time
          description: When it will end, if pauses, response times and the other jobs in its lanes stay as they are.
        isLowerBound:
          type: boolean
          description: 'It may take much longer: `uncounted` is not empty.'
        uncounted:
          type: array
          items:
            type: string
            enum:
              - links
              - paging
              - sitemaps
              - inputs
              - rendering
              - new_hosts
              - many_hosts
              - windows
            description: A kind of work.
          description: The work that could not be counted in full.
      description: A job's expected end.
      title: Estimate
    JobWait:
      type: object
      required:
        - host
        - reason
        - nextRequestAt
        - delayMs
        - delayReason
      properties:
        host:
          type: string
          description: The host name.
        reason:
          description: 'Why the job waits: floor, policy, job, crawl_delay, error_delay, latency, retry_after, rate_limit, backoff, window, spread, takeover, lane, other_job, rendering. Null if it may send now.'
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        nextRequestAt:
          type: string
          format: date-time
          description: The earliest time of the job's next request.
        delayMs:
          type: integer
          description: The pause before the next request, apart from holds. It may be a job's own delay or spread.
        delayReason:
          type: string
          enum:
            - floor
            - policy
            - job
            - crawl_delay
            - error_delay
            - latency
            - retry_after
            - rate_limit
            - backoff
            - window
            - spread
            - takeover
          description: What decides that pause.
      description: A job's wait at one host.
      title: JobWait
    JobWaits:
      type: object
      required:
        - hosts
        - isWhole
      properties:
        hosts:
          type: array
          items:
            $ref: '#/components/schemas/JobWait'
            description: A job's wait at one host.
          description: The hosts at which it has requests to send, the longest wait first.
        isWhole:
          type: boolean
          description: False if only its slowest 200 hosts, or a part of a busy lane, were looked at.
      description: What a job waits for.
      title: JobWaits
    Job:
      type: object
      required:
        - id
        - name
        - series
        - kind
        - isScrape
        - sourceJobId
        - scheduleId
        - status
        - reason
        - counts
        - records
        - inputs
        - estimate
        - linksLeft
        - warningCount
        - createdAt
        - startedAt
        - finishedAt
        - spec
      properties:
        id:
          type: string
          description: A UUID.
        name:
          description: The label that it was given.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: What its changes are measured against.
        kind:
          type: string
          enum:
            - crawl
            - retry
            - reextract
          description: How it was made.
        isScrape:
          type: boolean
          description: It was made by `POST /scrape`.
        sourceJobId:
          description: The job that it retries or re-extracts.
          anyOf:
            - type: string
            - type: 'null'
        scheduleId:
          description: The schedule that started it.
          anyOf:
            - type: string
            - type: 'null'
        status:
          $ref: '#/components/schemas/JobStatus'
          description: A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`.
        reason:
          description: Why it is incomplete, with a code such as `wall`, `capped`, `incomplete` or `partial`. If all its pages were skipped, it has the commonest of their codes, such as `robots_disallowed`.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        counts:
          $ref: '#/components/schemas/JobCounts'
          description: The first four add up to the job's pages.
        records:
          $ref: '#/components/schemas/JobRecords'
          description: What a job found out about the records of its series.
        inputs:
          type: object
          required:
            - total
            - started
          properties:
            total:
              type: integer
              description: The combinations that they stand for.
            started:
              type: integer
              description: Those that have become pages.
          description: The `inputs` of its start entries.
        estimate:
          description: Null while it is paused, once it has ended, in the answer that makes it, and where it cannot be told.
          anyOf:
            - $ref: '#/components/schemas/Estimate'
            - type: 'null'
        linksLeft:
          $ref: '#/components/schemas/LinksLeft'
          description: Links within the job's scope and patterns that it did not follow.
        warningCount:
          type: integer
          description: The warnings of its health. It is counted when the job ends.
        createdAt:
          type: string
          format: date-time
          description: When it was accepted.
        startedAt:
          description: When work on it began.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        finishedAt:
          description: When it ended.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        spec:
          $ref: '#/components/schemas/JobSpec'
          description: A job's options, with their defaults filled in.
      description: A job.
      title: Job
    JobList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Job'
            description: A job.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: JobList
    JobHost:
      type: object
      required:
        - host
        - counts
        - capped
        - blocked
        - trouble
        - complete
        - incompleteBecause
      properties:
        host:
          type: string
          description: The host name, without port or leading `www.`.
        counts:
          type: object
          required:
            - pending
            - fetched
            - skipped
            - failed
          properties:
            pending:
              type: integer
              description: Pages still to do.
            fetched:
              type: integer
              description: Pages answered with 2xx or 304.
            skipped:
              type: integer
              description: Pages that were skipped, each with a reason.
            failed:
              type: integer
              description: Pages that were tried without success.
          description: A page counts under the host of its own URL.
        capped:
          type: boolean
          description: A page or time cap left URLs out.
        blocked:
          type: boolean
          description: A wall stopped the job here.
        trouble:
          description: The latest failure.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        complete:
          type: boolean
          description: The job has ended, and nothing may have hidden a record here.
        incompleteBecause:
          description: 'Why it is not: running, retry, reextract, cancelled, wall, capped, unreachable, failed_pages, short_listing, unused_inputs, not_whole, unread_sitemap, unusable_sitemap, skipped_pages, nofollow, next_page_left, too_deep, other_host.'
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
      description: A job's progress at one host.
      title: JobHost
    JobHostList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/JobHost'
            description: A job's progress at one host.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: JobHostList
    ReextractRequest:
      type: object
      required:
        - extract
      properties:
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: "Default: the job's own."
      additionalProperties: false
      description: New rules for stored pages.
      title: ReextractRequest
    RobotsLine:
      type: object
      required:
        - line
        - text
      properties:
        line:
          type: integer
          description: Its number, from 1.
        text:
          type: string
          description: As written, without its comment.
      description: A line of robots.txt.
      title: RobotsLine
    RobotsCheckRequest:
      type: object
      required:
        - robotsTxt
        - url
      properties:
        robotsTxt:
          type: string
          description: The text of the file. As in a crawl, only its first 500 KiB count.
        url:
          type: string
          description: The URL to check, or only its path. The scheme or the first slash may be left out.
        agent:
          type: string
          minLength: 1
          maxLength: 500
          description: "A crawler's name or whole User-Agent. Default: this service's own."
      additionalProperties: false
      description: A robots.txt and a URL to check against it.
      title: RobotsCheckRequest
    RobotsCheck:
      type: object
      required:
        - allowed
        - rule
        - agent
        - group
        - path
        - notes
        - crawlDelay
        - sitemaps
      properties:
        allowed:
          type: boolean
          description: Whether the agent may fetch the URL.
        rule:
          description: The line that decided. Null where none matches.
          anyOf:
            - $ref: '#/components/schemas/RobotsLine'
            - type: 'null'
        agent:
          type: string
          description: The name that was looked for in the file.
        group:
          description: The `User-agent` line of the group that applied. Null if there is none for the agent or for `*`.
          anyOf:
            - $ref: '#/components/schemas/RobotsLine'
            - type: 'null'
        path:
          type: string
          description: The path and query that the rules were compared with.
        notes:
          type: array
          items:
            type: string
          description: Sentences on how the input was read, where it could mean something else.
        crawlDelay:
          description: The agent's Crawl-delay, in seconds.
          anyOf:
            - type: number
            - type: 'null'
        sitemaps:
          type: array
          items:
            type: string
          description: The sitemaps that the file names.
      description: What a robots.txt says of a URL.
      title: RobotsCheck
    RobotsVersion:
      type: object
      required:
        - id
        - origin
        - httpStatus
        - verdict
        - sha256
        - firstSeenAt
        - lastSeenAt
        - text
      properties:
        id:
          type: string
          description: A UUID.
        origin:
          type: string
          description: The scheme, host and port that it applies to.
        httpStatus:
          description: The status that it came with.
          anyOf:
            - type: integer
            - type: 'null'
        verdict:
          type: string
          description: '`rules`, `absent` (everything is open) or `forbidden` (it answered 401 or 403).'
        sha256:
          description: The digest of the bytes received, in hex.
          anyOf:
            - type: string
            - type: 'null'
        firstSeenAt:
          type: string
          format: date-time
          description: When it was first fetched.
        lastSeenAt:
          type: string
          format: date-time
          description: When a fetch last confirmed it.
        text:
          type: string
          description: The text of the file.
      description: One version of a robots.txt, kept as evidence.
      title: RobotsVersion
    Breach:
      type: object
      required:
        - kind
        - url
        - at
        - message
      properties:
        kind:
          type: string
          enum:
            - overlap
            - pause
            - hold
            - spacing
            - robots
          description: The rule that was broken.
        url:
          type: string
          description: What was asked for.
        at:
          type: string
          format: date-time
          description: When the request began.
        message:
          type: string
          description: What happened.
      description: A request that should not have been sent, or not yet.
      title: Breach
    Setback:
      type: object
      required:
        - url
        - at
        - httpStatus
        - error
        - holdMs
        - waitedMs
      properties:
        url:
          type: string
          description: What was asked for.
        at:
          type: string
          format: date-time
          description: When the request began.
        httpStatus:
          description: Null without an answer.
          anyOf:
            - type: integer
            - type: 'null'
        error:
          description: '`wall`, or why no whole answer came.'
          anyOf:
            - type: string
            - type: 'null'
        holdMs:
          description: The hold that it put on the lane.
          anyOf:
            - type: number
            - type: 'null'
        waitedMs:
          description: Until the lane's next request, by any job. Null if the report has no later one to the host.
          anyOf:
            - type: number
            - type: 'null'
      description: A 403, 429 or 5xx, or anything else that put the lane on hold.
      title: Setback
    RobotsInForce:
      type: object
      required:
        - id
        - origin
        - httpStatus
        - verdict
        - sha256
        - firstSeenAt
        - lastSeenAt
        - crawlDelayMs
        - disallowCount
        - disallows
      properties:
        id:
          type: string
          description: A UUID.
        origin:
          type: string
          description: The scheme, host and port that it applies to.
        httpStatus:
          description: The status that it came with.
          anyOf:
            - type: integer
            - type: 'null'
        verdict:
          type: string
          description: '`rules`, `absent` (everything is open) or `forbidden` (it answered 401 or 403).'
        sha256:
          description: The digest of the bytes received, in hex.
          anyOf:
            - type: string
            - type: 'null'
        firstSeenAt:
          type: string
          format: date-time
          description: When it was first fetched.
        lastSeenAt:
          type: string
          format: date-time
          description: When a fetch last confirmed it.
        crawlDelayMs:
          description: The Crawl-delay that it gave us.
          anyOf:
            - type: number
            - type: 'null'
        disallowCount:
          type: integer
          description: The Disallow lines that applied to us.
        disallows:
          type: array
          items:
            type: string
          description: The first 20 of them.
      description: A version of robots.txt that was used.
      title: RobotsInForce
    Omission:
      type: object
      required:
        - code
        - pages
        - exampleUrl
        - exampleMessage
      properties:
        code:
          type: string
          description: The pages' `reason.code`.
        pages:
          type: integer
          description: How many there are.
        exampleUrl:
          type: string
          description: The first of them. If that has been erased, its origin and `/[erased]`.
        exampleMessage:
          type: string
          description: Its `reason.message`, unless it has been erased.
      description: Pages that were skipped or failed for one reason.
      title: Omission
    RedactionCounts:
      type: object
      required:
        - emails
        - phones
        - persons
        - selected
      properties:
        emails:
          type: integer
          description: Email addresses.
        phones:
          type: integer
          description: Phone numbers.
        persons:
          type: integer
          description: schema.org Person items.
        selected:
          type: integer
          description: Elements matched by `redactSelectors`.
      description: Personal data, counted by kind.
      title: RedactionCounts
    Posts:
      type: object
      required:
        - url
        - count
        - fields
      properties:
        url:
          type: string
          description: Where they went, without the query.
        count:
          type: integer
          description: How many were sent.
        fields:
          type: array
          items:
            type: string
          description: The names of their fields. Values are not logged.
      description: The POSTs, or the forms sent by GET, to one address.
      title: Posts
    PossiblySent:
      type: object
      required:
        - url
        - at
      properties:
        url:
          type: string
          description: What was next in line.
        at:
          type: string
          format: date-time
          description: When the worker's lease ran out.
      description: A request that may have been under way when its worker was lost.
      title: PossiblySent
    SharedLane:
      type: object
      required:
        - name
        - hostCount
        - hosts
      properties:
        name:
          type: string
          description: The `lane` of its hosts.
        hostCount:
          type: integer
          description: How many hosts it had.
        hosts:
          type: array
          items:
            type: string
          description: The first 20 of them.
      description: A lane of several hosts, as it was when requests were sent in it.
      title: SharedLane
    Use:
      type: object
      required:
        - purpose
        - personalData
        - legalBasis
        - requests
        - scrapes
        - jobs
        - hasMoreJobs
      properties:
        purpose:
          description: Null for requests with no job on record, as for a preflight.
          anyOf:
            - $ref: '#/components/schemas/Purpose'
            - type: 'null'
        personalData:
          description: The jobs' treatment of personal data.
          anyOf:
            - type: string
              enum:
                - redact
                - keep
            - type: 'null'
        legalBasis:
          description: The basis recorded for keeping it. After 20 uses, other bases are counted together as null.
          anyOf:
            - type: string
            - type: 'null'
        requests:
          type: integer
          description: Requests sent.
        scrapes:
          type: integer
          description: The scrapes that sent some of them, deleted ones too.
        jobs:
          type: array
          items:
            type: object
            required:
              - id
              - name
              - isDeleted
            properties:
              id:
                type: string
                description: The job.
              name:
                description: Its label.
                anyOf:
                  - type: string
                  - type: 'null'
              isDeleted:
                type: boolean
                description: Whether it has been deleted since.
          description: Up to 20 other jobs that sent them, with named ones first.
        hasMoreJobs:
          type: boolean
          description: Whether there were more.
      description: The requests of the jobs that had one purpose, and treated personal data alike.
      title: Use
    ReportWarning:
      type: object
      required:
        - code
        - message
      properties:
        code:
          type: string
          enum:
            - log_not_whole
            - possibly_sent
            - older_requests
            - hosts_left_out
          description: What kind of thing is missing.
        message:
          type: string
          description: The same in words.
      description: A way in which a report is not whole.
      title: ReportWarning
    HostConduct:
      type: object
      required:
        - host
        - userAgents
        - requests
        - erasedRequests
        - olderRequests
        - firstRequestAt
        - lastRequestAt
        - sharedLanes
        - shortestPauseMs
        - requiredPauseMs
        - pageSpacingMs
        - overlaps
        - breachCount
        - breaches
        - checkedRequests
        - uncheckedRequests
        - refusalCount
        - waitedAfterRefusalsMs
        - refusals
        - possiblySentCount
        - possiblySent
        - postCount
        - posts
        - getFormCount
        - getForms
        - renderedPages
        - walls
        - bytes
        - notModified
        - savedBytes
        - robots
        - closedByRobots
        - logins
        - rightsReserved
        - omissions
        - licence
        - terms
        - personalDataRemoved
      properties:
        host:
          type: string
          description: The host name.
        userAgents:
          type: array
          items:
            type: string
          description: How we identified ourselves.
        requests:
          type: integer
          description: Requests sent, of every kind.
        erasedRequests:
          type: integer
          description: Those whose URL has been erased.
        olderRequests:
          type: integer
          description: Those logged by a release that did not log lanes, rendering, forms sent by GET or redaction.
        firstRequestAt:
          description: When the first began.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        lastRequestAt:
          description: When the last began.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        sharedLanes:
          type: array
          items:
            $ref: '#/components/schemas/SharedLane'
            description: A lane of several hosts, as it was when requests were sent in it.
          description: The first 20 that they were sent in.
        shortestPauseMs:
          description: From the end of any job's request in the lane to the start of one of these.
          anyOf:
            - type: number
            - type: 'null'
        requiredPauseMs:
          description: The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request.
          anyOf:
            - type: integer
            - type: 'null'
        pageSpacingMs:
          description: A `delayMs` over 10 s, which holds only between a job's own pages.
          anyOf:
            - type: integer
            - type: 'null'
        overlaps:
          type: integer
          description: Requests that began before another in the lane had ended.
        breachCount:
          type: integer
          description: Breaches of any kind. Each request is judged by the pause required at its time.
        breaches:
          type: array
          items:
            $ref: '#/components/schemas/Breach'
            description: A request that should not have been sent, or not yet.
          description: The first 20 of them.
        checkedRequests:
          type: integer
          description: Requests checked again, for this report, against the robots.txt that allowed them.
        uncheckedRequests:
          type: integer
          description: Requests, other than for robots.txt, with an erased URL or no kept version to check against.
        refusalCount:
          type: integer
          description: Refusals and other failures.
        waitedAfterRefusalsMs:
          type: integer
          description: The waits that followed them, added up.
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/Setback'
            description: A 403, 429 or 5xx, or anything else that put the lane on hold.
          description: The first 20 of them.
        possiblySentCount:
          type: integer
          description: Requests that a lost worker may have sent. No other figure counts them.
        possiblySent:
          type: array
          items:
            $ref: '#/components/schemas/PossiblySent'
            description: A request that may have been under way when its worker was lost.
          description: The first 20 of them.
        postCount:
          type: integer
          description: Forms and other POSTs sent.
        posts:
          type: array
          items:
            $ref: '#/components/schemas/Posts'
            description: The POSTs, or the forms sent by GET, to one address.
          description: What was posted where, for the first 20 addresses.
        getFormCount:
          description: Forms sent by GET. It leaves out `olderRequests`, and is null if there are no others.
          anyOf:
            - type: integer
            - type: 'null'
        getForms:
          type: array
          items:
            $ref: '#/components/schemas/Posts'
            description: The POSTs, or the forms sent by GET, to one address.
          description: Where they went, for the first 20 addresses.
        renderedPages:
          description: Pages read in a browser. It leaves out `olderRequests`, and is null if there are no others.
          anyOf:
            - type: integer
            - type: 'null'
        walls:
          type: integer
          description: Requests answered with a wall.
        bytes:
          type: integer
          description: Bytes of bodies received.
        notModified:
          type: integer
          description: Answers of 304.
        savedBytes:
          type: integer
          description: Bytes that the host did not have to send, thanks to them.
        robots:
          type: array
          items:
            $ref: '#/components/schemas/RobotsInForce'
            description: A version of robots.txt that was used.
          description: The versions of robots.txt in force.
        closedByRobots:
          type: integer
          description: Pages skipped because of them.
        logins:
          type: integer
          description: Pages skipped for being behind a login or paywall.
        rightsReserved:
          type: integer
          description: Pages skipped because the site reserves them from the job's purpose.
        omissions:
          type: array
          items:
            $ref: '#/components/schemas/Omission'
            description: Pages that were skipped or failed for one reason.
          description: All pages that were not fetched, by reason.
        licence:
          description: The agreement that the host's policy named at the time.
          anyOf:
            - type: string
            - type: 'null'
        terms:
          description: The review of terms in the host's policy at the time.
          anyOf:
            - $ref: '#/components/schemas/TermsReview'
            - type: 'null'
        personalDataRemoved:
          $ref: '#/components/schemas/RedactionCounts'
          description: Personal data, counted by kind.
      description: How a job behaved at one host.
      title: HostConduct
    ConductReport:
      type: object
      required:
        - jobId
        - name
        - status
        - userAgent
        - purpose
        - personalData
        - legalBasis
        - redactSelectors
        - snapshotsKept
        - originalsKept
        - generatedAt
        - requests
        - breachCount
        - warnings
        - hosts
      properties:
        jobId:
          type: string
          description: The job.
        name:
          description: Its label.
          anyOf:
            - type: string
            - type: 'null'
        status:
          $ref: '#/components/schemas/JobStatus'
          description: A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`.
        userAgent:
          type: string
          description: The User-Agent in the log.
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: What the data is for. Sites may reserve some uses.
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: The job's treatment of personal data.
        legalBasis:
          description: The basis recorded for keeping it.
          anyOf:
            - type: string
            - type: 'null'
        redactSelectors:
          type: array
          items:
            type: string
          description: Elements emptied before storage.
        snapshotsKept:
          type: boolean
          description: Whether page bodies are kept.
        originalsKept:
          type: boolean
          description: Whether they are kept with nothing removed.
        generatedAt:
          type: string
          format: date-time
          description: When this report was computed.
        requests:
          type: integer
          description: Requests to all hosts of the report.
        breachCount:
          type: integer
          description: Breaches at all of them.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/ReportWarning'
            description: A way in which a report is not whole.
          description: Empty if the report is whole.
        hosts:
          type: array
          items:
            $ref: '#/components/schemas/HostConduct'
            description: How a job behaved at one host.
          description: By name.
      description: How a job behaved, computed from the request log.
      title: ConductReport
    HostInPeriod:
      type: object
      required:
        - host
        - userAgents
        - requests
        - erasedRequests
        - olderRequests
        - firstRequestAt
        - lastRequestAt
        - sharedLanes
        - shortestPauseMs
        - requiredPauseMs
        - pageSpacingMs
        - overlaps
        - breachCount
        - breaches
        - checkedRequests
        - uncheckedRequests
        - refusalCount
        - waitedAfterRefusalsMs
        - refusals
        - possiblySentCount
        - possiblySent
        - postCount
        - posts
        - getFormCount
        - getForms
        - renderedPages
        - walls
        - bytes
        - notModified
        - savedBytes
        - robotsCount
        - robots
        - uses
        - personalDataRemoved
      properties:
        host:
          type: string
          description: The host name.
        userAgents:
          type: array
          items:
            type: string
          description: How we identified ourselves.
        requests:
          type: integer
          description: Requests sent, of every kind.
        erasedRequests:
          type: integer
          description: Those whose URL has been erased.
        olderRequests:
          type: integer
          description: Those logged by a release that did not log lanes, rendering, forms sent by GET or redaction.
        firstRequestAt:
          description: When the first began.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        lastRequestAt:
          description: When the last began.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        sharedLanes:
          type: array
          items:
            $ref: '#/components/schemas/SharedLane'
            description: A lane of several hosts, as it was when requests were sent in it.
          description: The first 20 that they were sent in.
        shortestPauseMs:
          description: From the end of any job's request in the lane to the start of one of these.
          anyOf:
            - type: number
            - type: 'null'
        requiredPauseMs:
          description: The greatest of the floor, policy, `delayMs` and Crawl-delay that applied to any request.
          anyOf:
            - type: integer
            - type: 'null'
        pageSpacingMs:
          description: A `delayMs` over 10 s, which holds only between a job's own pages.
          anyOf:
            - type: integer
            - type: 'null'
        overlaps:
          type: integer
          description: Requests that began before another in the lane had ended.
        breachCount:
          type: integer
          description: Breaches of any kind. Each request is judged by the pause required at its time.
        breaches:
          type: array
          items:
            $ref: '#/components/schemas/Breach'
            description: A request that should not have been sent, or not yet.
          description: The first 20 of them.
        checkedRequests:
          type: integer
          description: Requests checked again, for this report, against the robots.txt that allowed them.
        uncheckedRequests:
          type: integer
          description: Requests, other than for robots.txt, with an erased URL or no kept version to check against.
        refusalCount:
          type: integer
          description: Refusals and other failures.
        waitedAfterRefusalsMs:
          type: integer
          description: The waits that followed them, added up.
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/Setback'
            description: A 403, 429 or 5xx, or anything else that put the lane on hold.
          description: The first 20 of them.
        possiblySentCount:
          type: integer
          description: Requests that a lost worker may have sent. No other figure counts them.
        possiblySent:
          type: array
          items:
            $ref: '#/components/schemas/PossiblySent'
            description: A request that may have been under way when its worker was lost.
          description: The first 20 of them.
        postCount:
          type: integer
          description: Forms and other POSTs sent.
        posts:
          type: array
          items:
            $ref: '#/components/schemas/Posts'
            description: The POSTs, or the forms sent by GET, to one address.
          description: What was posted where, for the first 20 addresses.
        getFormCount:
          description: Forms sent by GET. It leaves out `olderRequests`, and is null if there are no others.
          anyOf:
            - type: integer
            - type: 'null'
        getForms:
          type: array
          items:
            $ref: '#/components/schemas/Posts'
            description: The POSTs, or the forms sent by GET, to one address.
          description: Where they went, for the first 20 addresses.
        renderedPages:
          description: Pages read in a browser. It leaves out `olderRequests`, and is null if there are no others.
          anyOf:
            - type: integer
            - type: 'null'
        walls:
          type: integer
          description: Requests answered with a wall.
        bytes:
          type: integer
          description: Bytes of bodies received.
        notModified:
          type: integer
          description: Answers of 304.
        savedBytes:
          type: integer
          description: Bytes that the host did not have to send, thanks to them.
        robotsCount:
          type: integer
          description: The versions of robots.txt that allowed its requests.
        robots:
          type: array
          items:
            $ref: '#/components/schemas/RobotsInForce'
            description: A version of robots.txt that was used.
          description: The last 20 of them.
        uses:
          type: array
          items:
            $ref: '#/components/schemas/Use'
            description: The requests of the jobs that had one purpose, and treated personal data alike.
          description: What the requests were for, and whether personal data was kept.
        personalDataRemoved:
          description: From their answers. It leaves out `olderRequests`, and is null if there are no others.
          anyOf:
            - $ref: '#/components/schemas/RedactionCounts'
            - type: 'null'
      description: How all jobs behaved at one host.
      title: HostInPeriod
    PeriodReport:
      type: object
      required:
        - host
        - from
        - to
        - logWholeSince
        - logCutBy
        - generatedAt
        - requests
        - breachCount
        - warnings
        - nextAfter
        - hosts
      properties:
        host:
          description: The host that was asked about.
          anyOf:
            - type: string
            - type: 'null'
        from:
          description: The start of the period.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        to:
          description: Its end.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        logWholeSince:
          description: The log has every request from this time on, except a lost worker's. Null if it goes back to the first.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        logCutBy:
          description: Why it may lack earlier ones. Before the `upgrade`, a job's requests went with it.
          anyOf:
            - type: string
              enum:
                - upgrade
                - retention
            - type: 'null'
        generatedAt:
          type: string
          format: date-time
          description: When this report was computed.
        requests:
          type: integer
          description: Requests to all hosts of the report.
        breachCount:
          type: integer
          description: Breaches at all of them.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/ReportWarning'
            description: A way in which a report is not whole.
          description: Empty if the report is whole.
        nextAfter:
          description: Give it as `after` for the next hosts. Null if there are no more.
          anyOf:
            - type: string
            - type: 'null'
        hosts:
          type: array
          items:
            $ref: '#/components/schemas/HostInPeriod'
            description: How all jobs behaved at one host.
          description: By name, and 1000 at most.
      description: How all jobs behaved in a period, computed from the request log.
      title: PeriodReport
    PreflightRequest:
      type: object
      required:
        - url
      properties:
        url:
          type: string
          description: A typical page of the site.
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'The use to check it for. Default: `analysis`.'
      additionalProperties: false
      description: A URL to look at.
      title: PreflightRequest
    FoundPager:
      type: object
      required:
        - paginate
        - nextUrl
        - isFollowed
        - note
      properties:
        paginate:
          anyOf:
            - type: boolean
              const: true
            - type: object
              properties:
                link:
                  type: string
                  description: A selector for the next link or button, or for the whole pager.
                json:
                  type: string
                  description: The path of the next URL or cursor.
                param:
                  type: string
                  description: The parameter that takes the cursor.
                total:
                  type: object
                  required:
                    - json
                    - type
                  properties:
                    json:
                      type: string
                      description: The path of the site's own count.
                    type:
                      type: string
                      const: number
          description: The value for a job's `paginate`.
        nextUrl:
          description: Where the next link leads. Null for a button, a postback or a cursor.
          anyOf:
            - type: string
            - type: 'null'
        isFollowed:
          type: boolean
          description: False where a job would not get the next page. `note` says why.
        note:
          description: What to check first, or why a job would not get the next page.
          anyOf:
            - type: string
            - type: 'null'
      description: How a page leads to its next page.
      title: FoundPager
    SearchForm:
      type: object
      required:
        - form
        - method
        - action
        - fields
        - buttons
        - refusal
      properties:
        form:
          type: string
          description: The selector for a step's `form`.
        method:
          description: How it is sent. Null if it cannot be.
          anyOf:
            - type: string
              enum:
                - GET
                - POST
            - type: 'null'
        action:
          description: Where it is sent. Null if that is no http or https URL.
          anyOf:
            - type: string
            - type: 'null'
        fields:
          type: array
          items:
            type: object
            required:
              - name
              - type
              - label
              - options
              - optionCount
            properties:
              name:
                type: string
                description: The key for a step's `set`.
              type:
                type: string
                description: An input's type, `select` or `textarea`.
              label:
                type: string
                description: The words beside it. Empty if it has none.
              options:
                type: array
                items:
                  type: object
                  required:
                    - value
                    - label
                  properties:
                    value:
                      type: string
                      description: What is sent.
                    label:
                      type: string
                      description: What is shown.
                description: The first 30 choices of a select, radio buttons or checkboxes. `set` takes a value or a label.
              optionCount:
                type: integer
                description: How many choices it has in all.
          description: Its first 40 fields, without the hidden ones.
        buttons:
          type: array
          items:
            type: object
            required:
              - click
              - label
            properties:
              click:
                type: string
                description: The selector for a step's `click`.
              label:
                type: string
                description: The words on it.
          description: Its first 10 submit buttons and postback links.
        refusal:
          description: Why a job would not send it, such as a captcha.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
      description: A form that a job can search with.
      title: SearchForm
    Preflight:
      type: object
      required:
        - url
        - finalUrl
        - httpStatus
        - obstacle
        - robots
        - pauseMs
        - secondsPer1000Pages
        - sitemaps
        - feeds
        - apis
        - termsUrl
        - reservedRights
        - structuredData
        - personalData
        - validators
        - needsScripts
        - pager
        - forms
      properties:
        url:
          type: string
          description: The URL, normalised.
        finalUrl:
          description: Where redirects led. Null if no page was asked for.
          anyOf:
            - type: string
            - type: 'null'
        httpStatus:
          description: The status of the page.
          anyOf:
            - type: integer
            - type: 'null'
        obstacle:
          description: Why a job would not get this page, such as a closed path, a login or a wall.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        robots:
          description: What robots.txt says. Null where it could not be read.
          anyOf:
            - type: object
              required:
                - httpStatus
                - allowed
                - rule
                - crawlDelayMs
              properties:
                httpStatus:
                  description: The status of robots.txt.
                  anyOf:
                    - type: integer
                    - type: 'null'
                allowed:
                  type: boolean
                  description: Whether it allows the URL.
                rule:
                  description: The line that decided.
                  anyOf:
                    - $ref: '#/components/schemas/RobotsLine'
                    - type: 'null'
                crawlDelayMs:
                  description: Its Crawl-delay for us.
                  anyOf:
                    - type: number
                    - type: 'null'
            - type: 'null'
        pauseMs:
          type: number
          description: The pause that a job would keep on this host.
        secondsPer1000Pages:
          type: number
          description: How long 1,000 pages would take.
        sitemaps:
          type: array
          items:
            type: string
          description: Sitemaps that the site advertises.
        feeds:
          type: array
          items:
            type: string
          description: Feeds that the page links to.
        apis:
          type: array
          items:
            type: string
          description: APIs that it links to, which may serve better than a crawl.
        termsUrl:
          description: A link to the site's terms.
          anyOf:
            - type: string
            - type: 'null'
        reservedRights:
          type: array
          items:
            type: object
            required:
              - purpose
              - message
            properties:
              purpose:
                $ref: '#/components/schemas/Purpose'
                description: What the data is for. Sites may reserve some uses.
              message:
                type: string
                description: Where the site says so.
          description: The purposes that the site refuses for this URL.
        structuredData:
          type: array
          items:
            type: string
          description: The schema.org types on the page.
        personalData:
          description: Personal data seen on the page.
          anyOf:
            - $ref: '#/components/schemas/RedactionCounts'
            - type: 'null'
        validators:
          description: With either, a recrawl of an unchanged page costs the site no body.
          anyOf:
            - type: object
              required:
                - etag
                - lastModified
              properties:
                etag:
                  type: boolean
                  description: It sends `ETag`.
                lastModified:
                  type: boolean
                  description: It sends `Last-Modified`.
            - type: 'null'
        needsScripts:
          type: boolean
          description: The page looks empty without its scripts, so a job may need `render`.
        pager:
          description: Null if no next page was found that a job could request.
          anyOf:
            - $ref: '#/components/schemas/FoundPager'
            - type: 'null'
        forms:
          type: array
          items:
            $ref: '#/components/schemas/SearchForm'
            description: A form that a job can search with.
          description: Up to five search forms, the one with the most fields first.
      description: The result of checking one URL before a job.
      title: Preflight
    TimelineEntry:
      type: object
      required:
        - state
        - kind
        - from
        - to
        - warning
        - fields
        - pageUrl
        - diff
        - jobId
      properties:
        state:
          $ref: '#/components/schemas/RecordState'
          description: A record is `unwatched` once its URL has been taken off its schedule.
        kind:
          description: 'Null where the site did not change: other rules read it, or a watch was edited.'
          anyOf:
            - $ref: '#/components/schemas/ChangeKind'
            - type: 'null'
        from:
          type: string
          format: date-time
          description: When it was first known to be so.
        to:
          description: When it was last seen with these fields. Null unless it is `present`.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        warning:
          description: Why its page may not have been the one asked for.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        fields:
          $ref: '#/components/schemas/FieldRecord'
          description: Unless it is `present`, the last that were seen.
        pageUrl:
          type: string
          description: The page that its fields were read from.
        diff:
          type: array
          items:
            $ref: '#/components/schemas/FieldChange'
            description: One field of a record that changed.
          description: The fields that differ. Empty for `new` and `gone`.
        jobId:
          description: The job that found it, if that is known. It may have been deleted since.
          anyOf:
            - type: string
            - type: 'null'
      description: A record's state and fields during one interval.
      title: TimelineEntry
    Timeline:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/TimelineEntry'
            description: A record's state and fields during one interval.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: Timeline
    TrendPoint:
      type: object
      required:
        - state
        - kind
        - from
        - to
        - warning
        - value
        - currency
      properties:
        state:
          $ref: '#/components/schemas/RecordState'
          description: A record is `unwatched` once its URL has been taken off its schedule.
        kind:
          description: 'Null where the site did not change: other rules read it, or a watch was edited.'
          anyOf:
            - $ref: '#/components/schemas/ChangeKind'
            - type: 'null'
        from:
          type: string
          format: date-time
          description: When it was first known to be so.
        to:
          description: When it was last seen with these fields. Null unless it is `present`.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        warning:
          description: Why its page may not have been the one asked for.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        value:
          description: The field. Null unless it was present and a number.
          anyOf:
            - type: number
            - type: 'null'
        currency:
          description: Its field `currency`, in upper case.
          anyOf:
            - type: string
            - type: 'null'
      description: One field of a record during one interval.
      title: TrendPoint
    Trend:
      type: object
      required:
        - recordId
        - missed
        - points
      properties:
        recordId:
          type: string
          description: The id of the record.
        missed:
          description: Why the last run that looked for it did not see it. Its fields are then older.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        points:
          type: array
          items:
            $ref: '#/components/schemas/TrendPoint'
            description: One field of a record during one interval.
          description: Its latest 30 versions, oldest first.
      description: What has lately happened to a record.
      title: Trend
    Trends:
      type: object
      required:
        - items
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Trend'
            description: What has lately happened to a record.
          description: One for each of the records that the series has.
      description: The trends of some records.
      title: Trends
    Offer:
      type: object
      required:
        - recordId
        - host
        - name
        - price
        - currency
        - availability
        - missed
      properties:
        recordId:
          type: string
          description: The id of the record.
        host:
          type: string
          description: The host name, without port or leading `www.`.
        name:
          description: The start of its field `name`.
          anyOf:
            - type: string
            - type: 'null'
        price:
          description: Its field `price`, if that is a number.
          anyOf:
            - type: number
            - type: 'null'
        currency:
          description: Its field `currency`, in upper case.
          anyOf:
            - type: string
            - type: 'null'
        availability:
          description: The start of its field `availability`.
          anyOf:
            - type: string
            - type: 'null'
        missed:
          description: Why the last run that looked for it did not see it. Its fields are then older.
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
      description: One record of a product.
      title: Offer
    Product:
      type: object
      required:
        - gtin
        - shops
        - offerCount
        - offers
      properties:
        gtin:
          type: string
          description: Its code, filled up to 14 digits with leading zeros.
        shops:
          type: integer
          description: The hosts that have it.
        offerCount:
          type: integer
          description: All its records.
        offers:
          type: array
          items:
            $ref: '#/components/schemas/Offer'
            description: One record of a product.
          description: The 20 with the lowest figures, by currency and then by price. Those without a price come last.
      description: The present records that have one GTIN.
      title: Product
    ProductList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Product'
            description: The present records that have one GTIN.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
        withoutGtin:
          type: integer
          description: The present records of the whole series that have no code of 8 to 14 digits. Not given with `gtin`.
      description: One slice of the products of a series.
      title: ProductList
    ScheduleRequest:
      type: object
      required:
        - job
      properties:
        job:
          $ref: '#/components/schemas/JobRequest'
          description: What to crawl, and what to keep.
        cron:
          type: string
          minLength: 1
          maxLength: 200
          description: When to run, such as `30 6 * * 1-5`. Seconds may come first, but there is no year. Give this or `everySeconds`.
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: 'The IANA time zone of `cron`, such as `Europe/London`. Default: UTC.'
        everySeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The interval between runs.
        spreadSeconds:
          description: Pace each run so that it takes about this long.
          anyOf:
            - type: integer
              minimum: 1
              maximum: 31622400
            - type: 'null'
        paused:
          type: boolean
          description: A paused schedule runs only on demand.
        runNow:
          type: boolean
          description: Also start a run at once. Its job is in `lastRun`.
      additionalProperties: false
      description: A job, and when to run it.
      title: ScheduleRequest
    EditedJob:
      type: object
      required:
        - urls
      properties:
        urls:
          type: array
          items:
            anyOf:
              - type: string
              - $ref: '#/components/schemas/StartUrl'
                description: "A start entry: a URL, how to ask for it, and the caller's own data."
          minItems: 1
          description: A list of up to 100,000 URLs to start from. Blank entries are dropped, duplicates are merged under the first `meta`, and a missing scheme means https. A fragment is dropped, unless it is a `#/route` to render.
        name:
          description: A label.
          anyOf:
            - type: string
              maxLength: 500
            - type: 'null'
        series:
          type: string
          minLength: 1
          maxLength: 500
          description: 'What changes are measured against. Default: `name`, else derived from `urls` and the rules.'
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        sitemaps:
          anyOf:
            - type: boolean
            - type: array
              items:
                type: string
              maxItems: 1000
          description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.'
        scope:
          type: string
          enum:
            - host
            - domain
          description: "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`."
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        exclude:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: 'The time allowed for a whole response. Default: 30000.'
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 20
          description: 'Attempts at each URL, robots.txt included. Default: 4.'
        maxBodyBytes:
          type: integer
          minimum: 1
          maximum: 104857600
          description: 'The largest body, after decompression. Default: 10485760.'
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        snapshots:
          type: boolean
          description: 'Whether page bodies are kept. Default: true.'
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'Compared with the uses that each site reserves. Default: `analysis`.'
        maxPages:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: The most pages to request. Retries and redirects do not count.
        maxDepth:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The most links between a start URL, at depth 0, and a page.
        maxDurationSeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The longest that the job may run.
        maxPagesPerHost:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more."
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: This job's pause between requests to a host. A value under the operator's floor is raised to it.
        maxAgeSeconds:
          type: integer
          minimum: 0
          maximum: 31622400
          description: 'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
        cookies:
          type: boolean
          description: Keep an anonymous session at each host until the job ends. A job with `steps` always does.
        legalBasis:
          type: string
          minLength: 1
          maxLength: 2000
          description: Why personal data may be kept. It is shown in the conduct report.
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: Messages to send when the job ends.
        webhook:
          type: object
          required:
            - url
          properties:
            url:
              type: string
              description: Where to POST the events.
            secret:
              type: string
              minLength: 1
              maxLength: 200
              description: 'A new secret: `whsec_` and 16 or more random bytes in base64. Default: the stored one.'
            events:
              type: array
              items:
                $ref: '#/components/schemas/WebhookType'
                description: What a webhook announces.
              minItems: 1
              maxItems: 10
              description: 'Which to send. Default: all.'
          additionalProperties: false
          description: Left out, the webhook and its secret are removed.
      additionalProperties: false
      description: A job request in which the webhook's secret may be left out, to keep it.
      title: EditedJob
    ScheduleChanges:
      type: object
      properties:
        job:
          $ref: '#/components/schemas/EditedJob'
          description: A job request in which the webhook's secret may be left out, to keep it.
        cron:
          type: string
          minLength: 1
          maxLength: 200
          description: When to run, such as `30 6 * * 1-5`. Seconds may come first, but there is no year. Give this or `everySeconds`.
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: 'The IANA time zone of `cron`, such as `Europe/London`. Default: UTC.'
        everySeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The interval between runs.
        spreadSeconds:
          description: Pace each run so that it takes about this long.
          anyOf:
            - type: integer
              minimum: 1
              maximum: 31622400
            - type: 'null'
        paused:
          type: boolean
          description: A paused schedule runs only on demand.
      additionalProperties: false
      description: What to change. A `job` replaces the whole job, but keeps its series.
      title: ScheduleChanges
    ScheduleUrlChanges:
      type: object
      properties:
        add:
          type: array
          items:
            anyOf:
              - type: string
              - $ref: '#/components/schemas/StartUrl'
                description: "A start entry: a URL, how to ask for it, and the caller's own data."
          maxItems: 100000
          description: URLs for the end of the list. One that is already there only takes a new `meta`, if given.
        remove:
          type: array
          items:
            anyOf:
              - type: string
              - $ref: '#/components/schemas/StartUrl'
                description: "A start entry: a URL, how to ask for it, and the caller's own data."
          maxItems: 100000
          description: URLs to take off. One that is not on the list is ignored. At least one URL must remain.
      additionalProperties: false
      description: Changes to a schedule's URLs, which are tidied as those of a job are.
      title: ScheduleUrlChanges
    ScheduleRun:
      type: object
      required:
        - slot
        - outcome
        - jobId
        - jobStatus
        - message
      properties:
        slot:
          type: string
          format: date-time
          description: When it was due.
        outcome:
          type: string
          enum:
            - started
            - skipped
            - failed
          description: It is skipped while the last run is still going.
        jobId:
          description: The job that it started, unless that has been deleted.
          anyOf:
            - type: string
            - type: 'null'
        jobStatus:
          description: The status of that job now.
          anyOf:
            - $ref: '#/components/schemas/JobStatus'
            - type: 'null'
        message:
          description: Why no job was started.
          anyOf:
            - type: string
            - type: 'null'
      description: One time that a schedule was due.
      title: ScheduleRun
    SeriesSchedule:
      type: object
      required:
        - id
        - name
        - cron
        - timezone
        - everySeconds
        - spreadSeconds
        - paused
        - nextRunAt
        - urlCount
        - alertCount
      properties:
        id:
          type: string
          description: A UUID.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        cron:
          description: When it runs, unless it has an interval.
          anyOf:
            - type: string
            - type: 'null'
        timezone:
          type: string
          description: The time zone of `cron`.
        everySeconds:
          description: The interval between runs.
          anyOf:
            - type: integer
            - type: 'null'
        spreadSeconds:
          description: About how long a run is made to take.
          anyOf:
            - type: integer
            - type: 'null'
        paused:
          type: boolean
          description: Whether it runs only on demand.
        nextRunAt:
          description: When it is next due.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        urlCount:
          type: integer
          description: The number of start URLs.
        alertCount:
          type: integer
          description: The number of alerts in its job.
      description: A schedule whose runs belong to a series.
      title: SeriesSchedule
    ScheduledJob:
      type: object
      required:
        - name
        - urls
        - follow
        - redactSelectors
        - render
        - sitemaps
        - scope
        - include
        - exclude
        - timeoutMs
        - maxAttempts
        - maxBodyBytes
        - headers
        - personalData
        - snapshots
        - purpose
      properties:
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        urls:
          type: array
          items:
            $ref: '#/components/schemas/StartUrl'
            description: "A start entry: a URL, how to ask for it, and the caller's own data."
          description: The start URLs.
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        sitemaps:
          anyOf:
            - type: boolean
            - type: array
              items:
                type: string
              maxItems: 1000
          description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.'
        scope:
          type: string
          enum:
            - host
            - domain
          description: "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`."
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        exclude:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: 'The time allowed for a whole response. Default: 30000.'
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 20
          description: 'Attempts at each URL, robots.txt included. Default: 4.'
        maxBodyBytes:
          type: integer
          minimum: 1
          maximum: 104857600
          description: 'The largest body, after decompression. Default: 10485760.'
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        snapshots:
          type: boolean
          description: 'Whether page bodies are kept. Default: true.'
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'Compared with the uses that each site reserves. Default: `analysis`.'
        maxPages:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: The most pages to request. Retries and redirects do not count.
        maxDepth:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The most links between a start URL, at depth 0, and a page.
        maxDurationSeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The longest that the job may run.
        maxPagesPerHost:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more."
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: This job's pause between requests to a host. A value under the operator's floor is raised to it.
        maxAgeSeconds:
          type: integer
          minimum: 0
          maximum: 31622400
          description: 'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: The fields to read from each page. Nothing else is kept as data.
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
        cookies:
          type: boolean
          description: Keep an anonymous session at each host until the job ends. A job with `steps` always does.
        legalBasis:
          type: string
          minLength: 1
          maxLength: 2000
          description: Why personal data may be kept. It is shown in the conduct report.
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: Messages to send when the job ends.
        webhook:
          type: object
          required:
            - url
            - events
          properties:
            url:
              type: string
              description: Where to POST the events.
            events:
              type: array
              items:
                $ref: '#/components/schemas/WebhookType'
                description: What a webhook announces.
              minItems: 1
              maxItems: 10
              description: 'Which to send. Default: all.'
          description: The webhook, without its secret.
      description: The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added.
      title: ScheduledJob
    Schedule:
      type: object
      required:
        - id
        - name
        - series
        - urlCount
        - cron
        - timezone
        - everySeconds
        - spreadSeconds
        - paused
        - nextRunAt
        - createdAt
        - skippedRuns
        - lastRun
        - job
      properties:
        id:
          type: string
          description: A UUID.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: The series of its runs.
        urlCount:
          type: integer
          description: The number of start URLs.
        cron:
          description: When it runs, unless it has an interval.
          anyOf:
            - type: string
            - type: 'null'
        timezone:
          type: string
          description: The time zone of `cron`.
        everySeconds:
          description: The interval between runs.
          anyOf:
            - type: integer
            - type: 'null'
        spreadSeconds:
          description: About how long a run is made to take.
          anyOf:
            - type: integer
            - type: 'null'
        paused:
          type: boolean
          description: Whether it runs only on demand.
        nextRunAt:
          description: When it is next due.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        createdAt:
          type: string
          format: date-time
          description: When it was made.
        skippedRuns:
          type: integer
          description: How often it was due while its last run was still going.
        lastRun:
          description: The last time that it was due.
          anyOf:
            - $ref: '#/components/schemas/ScheduleRun'
            - type: 'null'
        job:
          $ref: '#/components/schemas/ScheduledJob'
          description: The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added.
      description: A schedule.
      title: Schedule
    ScheduleWithUrlCounts:
      type: object
      required:
        - id
        - name
        - series
        - urlCount
        - cron
        - timezone
        - everySeconds
        - spreadSeconds
        - paused
        - nextRunAt
        - createdAt
        - skippedRuns
        - lastRun
        - job
        - added
        - removed
      properties:
        id:
          type: string
          description: A UUID.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: The series of its runs.
        urlCount:
          type: integer
          description: The number of start URLs.
        cron:
          description: When it runs, unless it has an interval.
          anyOf:
            - type: string
            - type: 'null'
        timezone:
          type: string
          description: The time zone of `cron`.
        everySeconds:
          description: The interval between runs.
          anyOf:
            - type: integer
            - type: 'null'
        spreadSeconds:
          description: About how long a run is made to take.
          anyOf:
            - type: integer
            - type: 'null'
        paused:
          type: boolean
          description: Whether it runs only on demand.
        nextRunAt:
          description: When it is next due.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        createdAt:
          type: string
          format: date-time
          description: When it was made.
        skippedRuns:
          type: integer
          description: How often it was due while its last run was still going.
        lastRun:
          description: The last time that it was due.
          anyOf:
            - $ref: '#/components/schemas/ScheduleRun'
            - type: 'null'
        job:
          $ref: '#/components/schemas/ScheduledJob'
          description: The job of each run. It can be sent back in an edit. A new job needs its webhook's secret added.
        added:
          type: integer
          description: The URLs of `add` that were not yet on the list.
        removed:
          type: integer
          description: The URLs of `remove` that were on the list.
      description: A schedule after a change to its URLs.
      title: ScheduleWithUrlCounts
    ScheduleSummary:
      type: object
      required:
        - id
        - name
        - series
        - urlCount
        - cron
        - timezone
        - everySeconds
        - spreadSeconds
        - paused
        - nextRunAt
        - createdAt
        - skippedRuns
        - lastRun
      properties:
        id:
          type: string
          description: A UUID.
        name:
          description: The name of its job.
          anyOf:
            - type: string
            - type: 'null'
        series:
          type: string
          description: The series of its runs.
        urlCount:
          type: integer
          description: The number of start URLs.
        cron:
          description: When it runs, unless it has an interval.
          anyOf:
            - type: string
            - type: 'null'
        timezone:
          type: string
          description: The time zone of `cron`.
        everySeconds:
          description: The interval between runs.
          anyOf:
            - type: integer
            - type: 'null'
        spreadSeconds:
          description: About how long a run is made to take.
          anyOf:
            - type: integer
            - type: 'null'
        paused:
          type: boolean
          description: Whether it runs only on demand.
        nextRunAt:
          description: When it is next due.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
        createdAt:
          type: string
          format: date-time
          description: When it was made.
        skippedRuns:
          type: integer
          description: How often it was due while its last run was still going.
        lastRun:
          description: The last time that it was due.
          anyOf:
            - $ref: '#/components/schemas/ScheduleRun'
            - type: 'null'
      description: A schedule without its job.
      title: ScheduleSummary
    ScheduleList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ScheduleSummary'
            description: A schedule without its job.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: ScheduleList
    ScheduleRunList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/ScheduleRun'
            description: One time that a schedule was due.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: ScheduleRunList
    ScheduleUrlList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/StartUrl'
            description: "A start entry: a URL, how to ask for it, and the caller's own data."
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: ScheduleUrlList
    Series:
      type: object
      required:
        - series
        - title
        - fields
        - lastRun
        - hosts
        - counts
        - warnings
        - warningCount
        - attention
        - isConverting
        - schedules
        - scheduleCount
      properties:
        series:
          type: string
          description: Its name.
        title:
          type: string
          description: "What to call it: its only schedule's name, or its own, or else its hosts."
        fields:
          type: array
          items:
            type: string
          description: The fields that its jobs have read.
        lastRun:
          description: Its newest job, which may still be running.
          anyOf:
            - type: object
              required:
                - id
                - name
                - kind
                - scheduleId
                - status
                - reason
                - incompleteHosts
                - firstIncompleteHost
                - createdAt
                - finishedAt
                - counts
                - records
              properties:
                id:
                  type: string
                  description: The id of the job.
                name:
                  description: The label that it was given.
                  anyOf:
                    - type: string
                    - type: 'null'
                kind:
                  type: string
                  enum:
                    - crawl
                    - retry
                    - reextract
                  description: How it was made.
                scheduleId:
                  description: The schedule that started it.
                  anyOf:
                    - type: string
                    - type: 'null'
                status:
                  $ref: '#/components/schemas/JobStatus'
                  description: A job ends as `completed`, `blocked` (a host put up a wall; the others were finished), `failed` (no page could be fetched) or `cancelled`.
                reason:
                  description: Why it is not whole.
                  anyOf:
                    - $ref: '#/components/schemas/Reason'
                    - type: 'null'
                incompleteHosts:
                  type: integer
                  description: The hosts where it may have missed records. The job's hosts say why.
                firstIncompleteHost:
                  description: The first of those hosts, by name.
                  anyOf:
                    - type: string
                    - type: 'null'
                createdAt:
                  type: string
                  format: date-time
                  description: When it was accepted.
                finishedAt:
                  description: When it ended.
                  anyOf:
                    - type: string
                      format: date-time
                    - type: 'null'
                counts:
                  $ref: '#/components/schemas/JobCounts'
                  description: The first four add up to the job's pages.
                records:
                  $ref: '#/components/schemas/JobRecords'
                  description: What a job found out about the records of its series.
            - type: 'null'
        hosts:
          type: integer
          description: The hosts that it has been to.
        counts:
          type: object
          required:
            - present
            - gone
            - unwatched
          properties:
            present:
              type: integer
              description: Records that were there when last looked for.
            gone:
              type: integer
              description: Records that have gone.
            unwatched:
              type: integer
              description: Records whose URL was taken off its schedule.
          description: Its records in each state.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/HealthWarning'
            description: Something that a person should look at.
          description: The first 20 open warnings, by host.
        warningCount:
          type: integer
          description: All its open warnings.
        attention:
          type: array
          items:
            type: string
            enum:
              - warnings
              - run_not_whole
              - run_missed
            description: '`warnings`: some are open. `run_not_whole`: its last ended run, or that of one of its schedules, failed or may have missed records, and no retry has mended that. `run_missed`: a schedule was due and started no run.'
          description: Why a person should look at it. Empty if there is no reason. The list of codes may grow.
        latestChanges:
          type: array
          items:
            $ref: '#/components/schemas/RecordChange'
            description: One change of one record.
          description: 'With `changes`: its newest, leaving out what the first run at a host found. Long lists, and texts of over 300 characters, are cut and marked with "…".'
        lastRunDoubts:
          type: array
          items:
            type: string
          description: 'With `changes`: the codes that `GET /jobs/{id}/doubts` gives for its last run. With any, that run may have missed a change.'
        isConverting:
          type: boolean
          description: History from before an upgrade is still being turned into records, so some may be lacking.
        schedules:
          type: array
          items:
            $ref: '#/components/schemas/SeriesSchedule'
            description: A schedule whose runs belong to a series.
          description: Its schedules, oldest first. Of more than 20, those that are due soonest.
        scheduleCount:
          type: integer
          description: All its schedules.
      description: The jobs whose results are compared with one another.
      title: Series
    SeriesList:
      type: object
      required:
        - items
        - nextCursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Series'
            description: The jobs whose results are compared with one another.
          description: This slice of the list.
        nextCursor:
          description: Send it as `cursor` for the next slice. Null at the end.
          anyOf:
            - type: string
            - type: 'null'
      description: One slice of a list.
      title: SeriesList
    ScrapeRequest:
      type: object
      required:
        - url
      properties:
        url:
          type: string
          description: The page. A missing scheme means https.
        meta:
          description: Any JSON, returned with the page and in exports.
        json:
          description: POST this as JSON.
        form:
          type: object
          additionalProperties:
            anyOf:
              - type: string
              - type: number
              - type: boolean
              - type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
          maxProperties: 500
          description: POST this, URL-encoded.
        steps:
          type: array
          items:
            $ref: '#/components/schemas/Step'
            description: A form to submit as a browser would. Never a login, a captcha or an upload.
          minItems: 1
          maxItems: 10
          description: Forms to submit in order, starting from the page at `url`. The last answer is the page.
        name:
          description: A label.
          anyOf:
            - type: string
              maxLength: 500
            - type: 'null'
        series:
          type: string
          minLength: 1
          maxLength: 500
          description: 'What changes are measured against. Default: `name`, else derived from `urls` and the rules.'
        follow:
          anyOf:
            - type: boolean
            - type: array
              items:
                anyOf:
                  - type: string
                    maxLength: 2000
                  - $ref: '#/components/schemas/FollowRule'
                    description: Where links are found, and the fields that go with them.
              maxItems: 100
          description: 'True for every link that does not act or say nofollow, or CSS selectors or rules of the links to follow. Default: false.'
        redactSelectors:
          type: array
          items:
            type: string
            maxLength: 2000
          maxItems: 100
          description: CSS selectors of elements to empty before anything is stored.
        render:
          anyOf:
            - type: boolean
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  maxLength: 2000
                  description: A CSS selector to wait for before the page is read.
                allowPost:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 2000
                  maxItems: 100
                  description: Where a page's scripts may POST, on its own site. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
                scroll:
                  type: integer
                  minimum: 0
                  maximum: 100
                  description: How often to scroll to the end of the page, and wait for what loads.
              additionalProperties: false
          description: 'Run each page in Chromium, under the same rules. Default: false.'
        sitemaps:
          anyOf:
            - type: boolean
            - type: array
              items:
                type: string
              maxItems: 1000
          description: 'True for those that robots.txt names, else /sitemap.xml; or their URLs. Default: false.'
        scope:
          type: string
          enum:
            - host
            - domain
          description: "Found URLs stay on the start URL's host, or on its registrable domain. Default: `host`."
        include:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match one. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        exclude:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 2000
          maxItems: 1000
          description: Found URLs must match none. Patterns as in robots.txt (a prefix, `*`, `$`), on the path and query.
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: 'The time allowed for a whole response. Default: 30000.'
        maxAttempts:
          type: integer
          minimum: 1
          maximum: 20
          description: 'Attempts at each URL, robots.txt included. Default: 4.'
        maxBodyBytes:
          type: integer
          minimum: 1
          maximum: 104857600
          description: 'The largest body, after decompression. Default: 10485760.'
        headers:
          type: object
          additionalProperties:
            type: string
            maxLength: 1000
          maxProperties: 20
          description: '`Accept` and `Accept-Language`, in any letter case. No other header can be set.'
        personalData:
          type: string
          enum:
            - redact
            - keep
          description: 'Whether email addresses, phone numbers and schema.org Person details are taken out before anything is stored. `keep` needs `legalBasis`. Default: `redact`.'
        snapshots:
          type: boolean
          description: 'Whether page bodies are kept. Default: true.'
        purpose:
          $ref: '#/components/schemas/Purpose'
          description: 'Compared with the uses that each site reserves. Default: `analysis`.'
        maxPages:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: The most pages to request. Retries and redirects do not count.
        maxDepth:
          type: integer
          minimum: 0
          maximum: 1000000
          description: The most links between a start URL, at depth 0, and a page.
        maxDurationSeconds:
          type: integer
          minimum: 1
          maximum: 31622400
          description: The longest that the job may run.
        maxPagesPerHost:
          type: integer
          minimum: 1
          maximum: 1000000000
          description: "Default: `maxPages` if given, else 1,000 or the host's number of `urls`, whichever is more."
        delayMs:
          type: integer
          minimum: 0
          maximum: 86400000
          description: This job's pause between requests to a host. A value under the operator's floor is raised to it.
        maxAgeSeconds:
          type: integer
          minimum: 0
          maximum: 31622400
          description: 'A page that any job fetched this recently is read from its snapshot, with no request. Default: 0.'
        extract:
          $ref: '#/components/schemas/ExtractRules'
          description: 'What to read. Default: the `article` preset.'
        paginate:
          anyOf:
            - type: boolean
            - $ref: '#/components/schemas/Paging'
              description: How a listing leads on. Without `link`, `json` or `param`, by `rel=next`.
          description: Go through each start entry's further pages. True is `rel=next`, in a header or the markup.
        overrides:
          type: array
          items:
            $ref: '#/components/schemas/Override'
            description: Options that replace the job's. `extract` merges, and its `fields` by name.
          maxItems: 500
          description: Options for single sites. The first that fits a URL applies.
        cookies:
          type: boolean
          description: Keep an anonymous session at each host until the job ends. A job with `steps` always does.
        legalBasis:
          type: string
          minLength: 1
          maxLength: 2000
          description: Why personal data may be kept. It is shown in the conduct report.
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
            description: Whom to tell, and of what. It sends at most one message for a run.
          maxItems: 20
          description: Messages to send when the job ends.
        webhook:
          type: object
          required:
            - url
            - secret
          properties:
            url:
              type: string
              description: Where to POST the events.
            secret:
              type: string
              maxLength: 200
              description: '`whsec_` and 16 or more random bytes in base64. It is never shown again.'
            events:
              type: array
              items:
                $ref: '#/components/schemas/WebhookType'
                description: What a webhook announces.
              minItems: 1
              maxItems: 10
              description: 'Which to send. Default: all.'
          additionalProperties: false
          description: Signed calls, as Standard Webhooks describes, when things happen.
      additionalProperties: false
      description: One page, with the options of a job. `follow`, `paginate` and `sitemaps` must be off.
      title: ScrapeRequest
    ScrapedPage:
      type: object
      required:
        - jobId
        - url
        - finalUrl
        - depth
        - meta
        - inputs
        - pageNumber
        - pagingEnd
        - outcome
        - reason
        - httpStatus
        - change
        - diff
        - records
        - warnings
        - snapshotId
        - fromSnapshot
        - fetchedAt
      properties:
        jobId:
          type: string
          description: The job that read it.
        url:
          type: string
          description: The URL as it was given or found.
        finalUrl:
          description: Where the fetch ended, after redirects. Null without an answer.
          anyOf:
            - type: string
            - type: 'null'
        depth:
          type: integer
          description: Links between a start URL and this page.
        meta:
          description: What the caller sent with the URL, or null.
        inputs:
          description: The inputs of the start entry that led here.
          anyOf:
            - type: object
              additionalProperties:
                anyOf:
                  - type: string
                    maxLength: 1000
                  - type: number
            - type: 'null'
        pageNumber:
          description: 1 for a start entry, and on from there for its further pages. Null for a found page.
          anyOf:
            - type: integer
            - type: 'null'
        pagingEnd:
          description: "On a listing's last page, why paging stopped: no_next, repeated, no_records, past_the_end, error_answer, nofollow, not_followed, capped."
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        outcome:
          $ref: '#/components/schemas/Outcome'
          description: The outcome of a page.
        reason:
          description: Why it was skipped (robots_disallowed, robots_unreachable, host_blocked, host_unavailable, do_not_crawl, rights_reserved, private_address, out_of_scope, login_required, capped, cancelled, no_snapshot) or failed (wall, http_error, timeout, network_error, too_large, too_complex, too_many_redirects, bad_response, render_failed, interrupted, not_found, maintenance, consent_required, form_refused, form_not_found, session_lost).
          anyOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        httpStatus:
          description: The status of the last answer.
          anyOf:
            - type: integer
            - type: 'null'
        change:
          description: How a page compares with the last time that its series fetched it.
          anyOf:
            - $ref: '#/components/schemas/Change'
            - type: 'null'
        diff:
          type: array
          items:
            $ref: '#/components/schemas/DiffEntry'
            description: One field that changed.
          description: The fields that changed.
        records:
          type: array
          items:
            $ref: '#/components/schemas/FieldRecord'
            description: 'One record: a value for each field, in the order of the rules.'
          description: Empty where `extract` does not apply.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Reason'
            description: The reason for a status or an outcome.
          description: 'What was read, but is not whole or not sure: redirected, maybe_gone, not_compared, request_refused, not_whole, no_text, form_returned, more_pages, no_total, cut_value, unsure_value, erased.'
        snapshotId:
          description: The stored body, if there is one.
          anyOf:
            - type: string
            - type: 'null'
        fromSnapshot:
          type: boolean
          description: It was read from a snapshot within `maxAgeSeconds`, with no request.
        fetchedAt:
          description: When it was answered. With `fromSnapshot`, that was for an earlier job.
          anyOf:
            - type: string
              format: date-time
            - type: 'null'
      description: 'The page, whether it was fetched, was skipped or has failed: see `outcome`.'
      title: ScrapedPage
    ServiceHealth:
      type: object
      required:
        - status
        - queue
        - version
      properties:
        status:
          type: string
          enum:
            - ok
            - degraded
          description: '`degraded` accepts jobs, but they wait until the queue is back.'
        queue:
          type: string
          enum:
            - up
            - away
          description: Whether the queue answers and takes new work.
        version:
          type: string
          description: Treadlight's version.
      description: The database answers, so work can be accepted.
      title: ServiceHealth
    CallerAccess:
      type: object
      required:
        - level
        - needsKey
      properties:
        level:
          type: string
          enum:
            - read
            - write
            - admin
          description: Each level may also do what those before it may.
        needsKey:
          type: boolean
          description: False for a service without keys, which lets a local caller do everything.
      description: What the caller may do.
      title: CallerAccess
paths:
  /jobs:
    post:
      operationId: createJob
      summary: Start a job
      tags:
        - Jobs
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobRequest'
              description: What to crawl, and what to keep.
        description: What to crawl, and what to keep.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '202':
          description: The new job. `Location` gives its address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: The new job. `Location` gives its address.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    get:
      operationId: listJobs
      summary: List jobs, newest first
      tags:
        - Jobs
      parameters:
        - schema:
            $ref: '#/components/schemas/JobStatus'
          in: query
          name: status
          required: false
          description: Only jobs with this status.
        - schema:
            type: string
          in: query
          name: scheduleId
          required: false
          description: Only this schedule's runs.
        - schema:
            type: string
          in: query
          name: series
          required: false
          description: Only jobs of this series.
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only jobs with work at this host.
        - schema:
            type: string
          in: query
          name: from
          required: false
          description: Only jobs that had not ended by this ISO 8601 time or date.
        - schema:
            type: string
          in: query
          name: to
          required: false
          description: Only jobs that were made by this ISO 8601 time, or by the end of this date.
        - schema:
            type: string
            enum:
              - exclude
              - include
              - only
          in: query
          name: scrapes
          required: false
          description: 'Default: `exclude`, or `include` with `series`.'
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}:
    get:
      operationId: getJob
      summary: Read a job, or wait for its end
      tags:
        - Jobs
      parameters:
        - schema:
            type: number
            minimum: 0
            maximum: 60
          in: query
          name: wait
          required: false
          description: Hold the answer until the job ends, for up to this many seconds.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: The `ETag` of an earlier answer.
      x-access: read
      responses:
        '200':
          description: A job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: A job.
        '304':
          description: The job has not changed.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    delete:
      operationId: deleteJob
      summary: Delete a job
      tags:
        - Jobs
      description: Its series' history stays, as do snapshots that something else needs.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: write
      responses:
        '204':
          description: The job is deleted.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/waits:
    get:
      operationId: getJobWaits
      summary: See why a job waits at each host, and until when
      tags:
        - Jobs
      description: A job that is paused or has ended waits for no host.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: What a job waits for.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobWaits'
                description: What a job waits for.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/pause:
    post:
      operationId: pauseJob
      summary: Pause a job
      tags:
        - Jobs
      description: Requests stop until it is resumed.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: write
      responses:
        '200':
          description: A job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: A job.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/resume:
    post:
      operationId: resumeJob
      summary: Resume a job
      tags:
        - Jobs
      description: A paused job goes on from where it stopped.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: write
      responses:
        '200':
          description: A job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: A job.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/cancel:
    post:
      operationId: cancelJob
      summary: Cancel a job
      tags:
        - Jobs
      description: Pending pages are skipped. What was fetched stays.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: write
      responses:
        '200':
          description: A job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: A job.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/retry:
    post:
      operationId: retryJob
      summary: Retry what a job left undone
      tags:
        - Jobs
      description: Starts a new job in the same series for the pages, sitemaps, listings and inputs that failed, were blocked or were cancelled.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '202':
          description: The new job. `Location` gives its address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: The new job. `Location` gives its address.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/reextract:
    post:
      operationId: reextractJob
      summary: Read a job's snapshots with new rules
      tags:
        - Jobs
      description: Starts a new job that sends no request.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReextractRequest'
              description: New rules for stored pages.
        description: New rules for stored pages.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '202':
          description: The new job. `Location` gives its address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: The new job. `Location` gives its address.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /scrape:
    post:
      operationId: scrape
      summary: Read one page now
      tags:
        - Jobs
      description: A job of one page, which is served before other jobs but never sooner than its host's pause allows.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScrapeRequest'
              description: One page, with the options of a job. `follow`, `paginate` and `sitemaps` must be off.
        description: One page, with the options of a job. `follow`, `paginate` and `sitemaps` must be off.
      parameters:
        - schema:
            type: number
            minimum: 0
            maximum: 60
          in: query
          name: wait
          required: false
          description: 'The most seconds to wait for the page. Default: 30.'
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '200':
          description: 'The page, whether it was fetched, was skipped or has failed: see `outcome`.'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScrapedPage'
                description: 'The page, whether it was fetched, was skipped or has failed: see `outcome`.'
        '202':
          description: The wait ran out. The job goes on, and `Location` gives its address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: The wait ran out. The job goes on, and `Location` gives its address.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/pages:
    get:
      operationId: listPages
      summary: List a job's pages with their records
      tags:
        - Results
      description: One item for each URL of the job, in the order in which they were found.
      parameters:
        - schema:
            $ref: '#/components/schemas/Outcome'
          in: query
          name: outcome
          required: false
          description: Only pages with this outcome.
        - schema:
            $ref: '#/components/schemas/Change'
          in: query
          name: change
          required: false
          description: Only pages with this change.
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only pages of this host.
        - schema:
            type: string
            minLength: 1
            maxLength: 16000
          in: query
          name: url
          required: false
          description: Only pages with this URL.
        - schema:
            type: string
            enum:
              - warned
          in: query
          name: only
          required: false
          description: Only pages that have a warning.
        - schema:
            type: string
            minLength: 1
            maxLength: 500
          in: query
          name: q
          required: false
          description: Only pages with this text in their URL, in upper or lower case, percent-encoded or not.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PageList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/hosts:
    get:
      operationId: listJobHosts
      summary: List a job's counts for each host
      tags:
        - Results
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobHostList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/requests:
    get:
      operationId: listJobRequests
      summary: List every request sent for a job
      tags:
        - Results
      description: Oldest first, with robots.txt, redirects and retries.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RequestList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/missing:
    get:
      operationId: listMissingPages
      summary: List what the series' last run fetched and this one did not find
      tags:
        - Results
      description: Leaves out hosts where a cap, a block, a cancellation or a failure other than 404 or 410 may have hidden links. After such a run, it looks back to the last one that had no such gap. Answers 409 until the job has ended.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MissingPageList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/doubts:
    get:
      operationId: getJobDoubts
      summary: See what a job could not tell
      tags:
        - Results
      description: An empty list of changes means that nothing changed only if there is no doubt.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: What a job could not tell. Both lists are empty if it could.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobDoubts'
                description: What a job could not tell. Both lists are empty if it could.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/sitemaps:
    get:
      operationId: listSitemaps
      summary: List the sitemap files that a job found
      tags:
        - Results
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SitemapList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/left-links:
    get:
      operationId: listLeftLinks
      summary: List the links that a job did not follow
      tags:
        - Results
      description: In no particular order. The job's `linksLeft` has their counts.
      parameters:
        - schema:
            $ref: '#/components/schemas/LeftReason'
          in: query
          name: reason
          required: false
          description: Only links left for this reason.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LeftLinkList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/deliveries:
    get:
      operationId: listDeliveries
      summary: List a job's webhook events and their attempts
      tags:
        - Results
      parameters:
        - schema:
            $ref: '#/components/schemas/DeliveryStatus'
          in: query
          name: status
          required: false
          description: Only deliveries with this status.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/health:
    get:
      operationId: getJobHealth
      summary: See how often each field was found
      tags:
        - Results
      description: A warning that a field has emptied offers a rule that finds it again, if there is one.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: Whether the rules still find their fields.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobHealth'
                description: Whether the rules still find their fields.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/export:
    get:
      operationId: exportJob
      summary: Download a job's records or snapshots
      tags:
        - Results
      description: 'JSONL and CSV have a row for each record: `pageUrl`, `fetchedAt`, the fields, then `meta` if any. WARC is version 1.1, gzipped, with a response record for each snapshot, and a rebuilt redirect to it where there was one.'
      parameters:
        - schema:
            type: string
            enum:
              - jsonl
              - csv
              - warc
          in: query
          name: format
          required: false
          description: 'Default: `jsonl`.'
        - schema:
            $ref: '#/components/schemas/Change'
          in: query
          name: change
          required: false
          description: Only pages with this change.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: A stream.
          content:
            application/x-ndjson:
              schema:
                type: string
            text/csv:
              schema:
                type: string
            application/gzip:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/report:
    get:
      operationId: getReport
      summary: See how a job behaved at each host
      tags:
        - Results
      description: Computed from the request log, for a compliance review.
      parameters:
        - schema:
            type: string
            enum:
              - json
              - html
          in: query
          name: format
          required: false
          description: '`html` gives a page to print. Default: `json`.'
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConductReport'
                description: How a job behaved, computed from the request log.
            text/html:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /report:
    get:
      operationId: getPeriodReport
      summary: See how all jobs behaved at a host, or in a period
      tags:
        - Results
      description: Computed from the request log, which outlives deleted jobs. `warnings` says if it is not whole.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 16000
          in: query
          name: host
          required: false
          description: 'Only this host: its name, or any URL on it.'
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: from
          required: false
          description: Only from this time on. A date alone means its start, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: to
          required: false
          description: Only up to this time. A date alone means its end, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: after
          required: false
          description: 'Without `host`: only the hosts after this name, as given in `nextAfter`.'
        - schema:
            type: string
            enum:
              - json
              - html
          in: query
          name: format
          required: false
          description: '`html` gives a page to print. Default: `json`.'
      x-access: read
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PeriodReport'
                description: How all jobs behaved in a period, computed from the request log.
            text/html:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series:
    get:
      operationId: listSeries
      summary: List the series
      tags:
        - Records
      description: Each with its last run, its schedules, its counts of records and its open warnings.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: q
          required: false
          description: Only series with this text in their name, a host, or a schedule's name or first URL, in upper or lower case.
        - schema:
            type: string
            enum:
              - attention
              - scheduled
          in: query
          name: only
          required: false
          description: Only those that need `attention`, or only those with a schedule.
        - schema:
            type: string
            enum:
              - name
              - attention
          in: query
          name: sort
          required: false
          description: '`attention` puts those that need it first, and then those with a schedule. Within each group, those whose last run found a change lead. Default: `name`.'
        - schema:
            type: string
            enum:
              - all
              - none
          in: query
          name: offers
          required: false
          description: '`none` answers without looking for repairs, which can take seconds. Default: `all`.'
        - schema:
            type: integer
            minimum: 0
            maximum: 10
          in: query
          name: changes
          required: false
          description: 'Give this many `latestChanges`, and `lastRunDoubts`. Default: neither.'
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SeriesList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}:
    get:
      operationId: getSeries
      summary: Read a series
      tags:
        - Records
      parameters:
        - schema:
            type: string
            enum:
              - all
              - none
          in: query
          name: offers
          required: false
          description: '`none` answers without looking for repairs, which can take seconds. Default: `all`.'
        - schema:
            type: integer
            minimum: 0
            maximum: 10
          in: query
          name: changes
          required: false
          description: 'Give this many `latestChanges`, and `lastRunDoubts`. Default: neither.'
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: The jobs whose results are compared with one another.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Series'
                description: The jobs whose results are compared with one another.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/records:
    get:
      operationId: listRecords
      summary: List a series' records
      tags:
        - Records
      description: Without `sort`, in the order in which they were first seen.
      parameters:
        - schema:
            type: string
            enum:
              - present
              - gone
              - unwatched
              - all
          in: query
          name: state
          required: false
          description: 'Only records in this state. Default: `present`.'
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only this host.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: at
          required: false
          description: The records as they were known at this time. A date alone means its end, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: q
          required: false
          description: Only records with this text in a field, in upper or lower case.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: search
          required: false
          description: As `q`, and also in the page's URL, percent-encoded or not.
        - schema:
            anyOf:
              - type: string
                minLength: 1
                maxLength: 4000
              - type: array
                items:
                  type: string
                  minLength: 1
                  maxLength: 4000
                maxItems: 20
          in: query
          name: where
          required: false
          description: A field, one of `=`, `!=`, `<`, `<=`, `>`, `>=`, and a value, such as `price<20`. `price=` finds empty fields. Letter case matters. Repeat it for more conditions, which must all hold.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: sort
          required: false
          description: A field such as `price`, or `-price` for the highest first. Empty fields come last. Also `host` or `changedAt`.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SeriesRecordList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/records/{id}/history:
    get:
      operationId: listRecordHistory
      summary: List a record's versions
      tags:
        - Records
      description: Newest first. A time in which the record was gone or unwatched shows as a gap.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the record.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecordVersionList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/changes:
    get:
      operationId: listChanges
      summary: List the changes of a series' records
      tags:
        - Records
      description: Newest first.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 100
          in: query
          name: kind
          required: false
          description: 'Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`.'
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only this host.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: from
          required: false
          description: Only from this time on. A date alone means its start, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: to
          required: false
          description: Only up to this time. A date alone means its end, in UTC.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecordChangeList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /jobs/{id}/changes:
    get:
      operationId: listJobChanges
      summary: List the changes of records that a job found
      tags:
        - Records
      description: Newest first.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 100
          in: query
          name: kind
          required: false
          description: 'Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`.'
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only this host.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: from
          required: false
          description: Only from this time on. A date alone means its start, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: to
          required: false
          description: Only up to this time. A date alone means its end, in UTC.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the job.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecordChangeList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/records/{id}:
    get:
      operationId: getRecord
      summary: Read a record
      tags:
        - Records
      parameters:
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the record.
      x-access: read
      responses:
        '200':
          description: One thing that a series watches.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SeriesRecord'
                description: One thing that a series watches.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/records/{id}/timeline:
    get:
      operationId: listRecordTimeline
      summary: List all that happened to a record
      tags:
        - Records
      description: 'Newest first: its versions with what differed, and when it went or was no longer watched.'
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the record.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Timeline'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/trends:
    get:
      operationId: getTrends
      summary: Read the latest values of a field in some records
      tags:
        - Records
      description: For small charts beside a list. It also says which records the last run did not see.
      parameters:
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
                maxItems: 100
          in: query
          name: id
          required: true
          description: The id of a record. Repeat it for up to 100.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: field
          required: false
          description: The field whose values to give, such as `price`.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: at
          required: false
          description: The records as they were known at this time. A date alone means its end, in UTC.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: The trends of some records.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Trends'
                description: The trends of some records.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/products:
    get:
      operationId: listProducts
      summary: List a series' products across shops
      tags:
        - Records
      description: Present records, grouped by their field `gtin`, `ean`, `upc` or `isbn`. Leading zeros do not count. The products that most shops have come first, at most 100 at a time.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: gtin
          required: false
          description: Only the product with this code.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: search
          required: false
          description: Only products with this text in a field or in a page's URL.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: One slice of the products of a series.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProductList'
                description: One slice of the products of a series.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/export:
    get:
      operationId: exportSeries
      summary: Download a series' records, history or changes
      tags:
        - Records
      description: '`records` has a row for each record, and takes the filters of that list. `history` has a row for each version of those records, in any state by default, and also takes `from` and `to`. `changes` takes the filters of that list, and has a row for each changed field and one for any other kind of change.'
      parameters:
        - schema:
            type: string
            enum:
              - records
              - history
              - changes
          in: query
          name: view
          required: false
          description: 'What a row is. Default: `records`.'
        - schema:
            type: string
            enum:
              - csv
              - jsonl
              - xlsx
              - parquet
          in: query
          name: format
          required: false
          description: 'Default: `jsonl`.'
        - schema:
            type: string
            enum:
              - present
              - gone
              - unwatched
              - all
          in: query
          name: state
          required: false
          description: 'Only records in this state. Default: `present`.'
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: Only this host.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: at
          required: false
          description: The records as they were known at this time. A date alone means its end, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: q
          required: false
          description: Only records with this text in a field, in upper or lower case.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: search
          required: false
          description: As `q`, and also in the page's URL, percent-encoded or not.
        - schema:
            anyOf:
              - type: string
                minLength: 1
                maxLength: 4000
              - type: array
                items:
                  type: string
                  minLength: 1
                  maxLength: 4000
                maxItems: 20
          in: query
          name: where
          required: false
          description: A field, one of `=`, `!=`, `<`, `<=`, `>`, `>=`, and a value, such as `price<20`. `price=` finds empty fields. Letter case matters. Repeat it for more conditions, which must all hold.
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: sort
          required: false
          description: A field such as `price`, or `-price` for the highest first. Empty fields come last. Also `host` or `changedAt`.
        - schema:
            type: string
            minLength: 1
            maxLength: 100
          in: query
          name: kind
          required: false
          description: 'Only these kinds, separated by commas: `new`, `changed`, `gone`, `back`.'
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: from
          required: false
          description: Only from this time on. A date alone means its start, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: to
          required: false
          description: Only up to this time. A date alone means its end, in UTC.
        - schema:
            type: string
            minLength: 1
            maxLength: 100
          in: query
          name: jobId
          required: false
          description: Only the changes or versions that this job wrote, or the records that have one.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: A stream.
          content:
            text/csv:
              schema:
                type: string
            application/x-ndjson:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
            application/vnd.apache.parquet:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/history:
    get:
      operationId: listHistory
      summary: List the versions of a URL's records
      tags:
        - History
      description: Newest first. The history outlives deleted jobs.
      parameters:
        - schema:
            type: string
          in: query
          name: url
          required: true
          description: The page's URL, percent-encoded.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series, percent-encoded.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StateList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /snapshots:
    get:
      operationId: listSnapshots
      summary: List a URL's stored versions
      tags:
        - History
      description: Newest first. A page that changes and changes back has three.
      parameters:
        - schema:
            type: string
          in: query
          name: url
          required: true
          description: The page's URL, or one that redirected to it, percent-encoded.
        - schema:
            type: string
            minLength: 1
            maxLength: 50
          in: query
          name: at
          required: false
          description: Only the version known at this time. A date alone means its end, in UTC.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SnapshotList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    delete:
      operationId: eraseSnapshots
      summary: Erase what is stored of a URL or a host
      tags:
        - History
      description: Erases the bodies and every record made from them. It cannot be undone.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 16000
          in: query
          name: url
          required: false
          description: The URL to erase.
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: The host to erase.
      x-access: admin
      responses:
        '204':
          description: Nothing of it is left.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /snapshots/{id}/body:
    get:
      operationId: getSnapshotBody
      summary: Read a snapshot's bytes
      tags:
        - History
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the snapshot.
      x-access: read
      responses:
        '200':
          description: The stored bytes, with their own type and charset, sandboxed.
          content:
            '*/*':
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /snapshots/erasure:
    get:
      operationId: previewErasure
      summary: See what an erasure would take
      tags:
        - History
      description: Erases nothing. It also names the schedules that could fetch the pages again.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 16000
          in: query
          name: url
          required: false
          description: The URL to erase.
        - schema:
            type: string
            minLength: 1
            maxLength: 300
          in: query
          name: host
          required: false
          description: The host to erase.
      x-access: read
      responses:
        '200':
          description: What an erasure would take, and what could fetch it again.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErasurePreview'
                description: What an erasure would take, and what could fetch it again.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules:
    post:
      operationId: createSchedule
      summary: Create a schedule that repeats a job
      tags:
        - Schedules
      description: With no `name` or `series` in its job, it gets a series of its own.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleRequest'
              description: A job, and when to run it.
        description: A job, and when to run it.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '201':
          description: A schedule.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
                description: A schedule.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    get:
      operationId: listSchedules
      summary: List schedules, newest first
      tags:
        - Schedules
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules/{id}:
    get:
      operationId: getSchedule
      summary: Read a schedule
      tags:
        - Schedules
      description: Its `ETag` changes with each edit, and not with a run.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
      x-access: read
      responses:
        '200':
          description: A schedule.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
                description: A schedule.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    patch:
      operationId: updateSchedule
      summary: Change, pause or resume a schedule
      tags:
        - Schedules
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleChanges'
              description: What to change. A `job` replaces the whole job, but keeps its series.
        description: What to change. A `job` replaces the whole job, but keeps its series.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of an earlier answer. After any edit since, the answer is 412.
      x-access: write
      responses:
        '200':
          description: A schedule.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
                description: A schedule.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    delete:
      operationId: deleteSchedule
      summary: Delete a schedule
      tags:
        - Schedules
      description: Its jobs stay.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of an earlier answer. After any edit since, the answer is 412.
      x-access: write
      responses:
        '204':
          description: The schedule is deleted.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules/{id}/urls:
    get:
      operationId: listScheduleUrls
      summary: List a schedule's URLs
      tags:
        - Schedules
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 500
          in: query
          name: q
          required: false
          description: Only those with this text in their URL or `meta`, in upper or lower case.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleUrlList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    post:
      operationId: changeScheduleUrls
      summary: Add URLs to a schedule, or take them off
      tags:
        - Schedules
      description: The rest of the schedule stays as it is. The records of a removed URL become `unwatched`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleUrlChanges'
              description: Changes to a schedule's URLs, which are tidied as those of a job are.
        description: Changes to a schedule's URLs, which are tidied as those of a job are.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of an earlier answer. After any edit since, the answer is 412.
      x-access: write
      responses:
        '200':
          description: A schedule after a change to its URLs.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleWithUrlCounts'
                description: A schedule after a change to its URLs.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules/{id}/run:
    post:
      operationId: runSchedule
      summary: Run a schedule now
      tags:
        - Schedules
      description: While its last run is still going, the answer is 409.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
        - schema:
            type: string
            minLength: 1
            maxLength: 512
          in: header
          name: idempotency-key
          required: false
          description: The same key gives the same result, also to calls made at once. With another request the answer is 422. It has up to 255 characters, and is the same with or without double quotes around it.
      x-access: write
      responses:
        '202':
          description: The new job. `Location` gives its address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
                description: The new job. `Location` gives its address.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules/{id}/runs:
    get:
      operationId: listScheduleRuns
      summary: List a schedule's past runs and skips, newest first
      tags:
        - Schedules
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleRunList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /channels:
    get:
      operationId: listChannels
      summary: List channels by name
      tags:
        - Alerts
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /channels/{name}:
    get:
      operationId: getChannel
      summary: Read a channel
      tags:
        - Alerts
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
          description: The name of the channel.
      x-access: read
      responses:
        '200':
          description: A channel, without its URL or secret.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Channel'
                description: A channel, without its URL or secret.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    put:
      operationId: putChannel
      summary: Store or replace a channel
      tags:
        - Alerts
      description: Messages that are still waiting go to the new destination.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChannelRequest'
              description: Where messages go.
        description: Where messages go.
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
          description: The name of the channel.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: '`*` only adds: if the name is taken, the answer is 412.'
      x-access: write
      responses:
        '200':
          description: A channel, without its URL or secret.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Channel'
                description: A channel, without its URL or secret.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    delete:
      operationId: deleteChannel
      summary: Delete a channel
      tags:
        - Alerts
      description: Alerts that still name it fail, and their jobs' deliveries say why.
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
          description: The name of the channel.
      x-access: write
      responses:
        '204':
          description: The channel is deleted.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /channels/{name}/schedules:
    get:
      operationId: listChannelSchedules
      summary: List the schedules whose alerts go to a channel
      tags:
        - Alerts
      description: Oldest first. It also answers for a channel that has been deleted.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: name
          required: true
          description: The name of the channel.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelScheduleList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /channels/{name}/test:
    post:
      operationId: testChannel
      summary: Send a test message
      tags:
        - Alerts
      description: It makes one attempt, and waits up to 15 s for the receiver.
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
          description: The name of the channel.
      x-access: write
      responses:
        '200':
          description: What became of a test message.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelTest'
                description: What became of a test message.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /schedules/{id}/alerts:
    get:
      operationId: getScheduleAlerts
      summary: Read a schedule's alerts
      tags:
        - Alerts
      description: Its `ETag` is the schedule's.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
      x-access: read
      responses:
        '200':
          description: A schedule's alerts.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleAlerts'
                description: A schedule's alerts.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
    put:
      operationId: putScheduleAlerts
      summary: Replace a schedule's alerts
      tags:
        - Alerts
      description: The rest of the schedule stays as it is. A run that has started keeps its old alerts.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleAlertsRequest'
              description: A schedule's new alerts.
        description: A schedule's new alerts.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the schedule.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of an earlier answer. After any edit since, the answer is 412.
      x-access: write
      responses:
        '200':
          description: A schedule's alerts.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScheduleAlerts'
                description: A schedule's alerts.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/alerts/sent:
    get:
      operationId: listSentAlerts
      summary: List the messages of a series' alerts, newest first
      tags:
        - Alerts
      description: With those that failed or are still waiting. A job's deliveries have their whole bodies.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SentAlertList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /series/{series}/alerts/test:
    post:
      operationId: testAlert
      summary: List the past changes that would have fired an alert
      tags:
        - Alerts
      description: Newest first, and nothing is sent. One call looks through at most 20,000 changes, so a slice may be short or empty and still have a `nextCursor`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AlertTrial'
              description: Conditions to try.
        description: Conditions to try.
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: series
          required: true
          description: The name of the series.
      x-access: read
      responses:
        '200':
          description: One slice of a trial.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertTrialResult'
                description: One slice of a trial.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts:
    get:
      operationId: listHosts
      summary: List hosts by name
      tags:
        - Hosts
      parameters:
        - schema:
            $ref: '#/components/schemas/HostState'
          in: query
          name: state
          required: false
          description: Only hosts in this state.
        - schema:
            type: string
          in: query
          name: name
          required: false
          description: Only hosts with this text in their name.
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HostList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts/{host}:
    get:
      operationId: getHost
      summary: See what a host is doing, and why it waits
      tags:
        - Hosts
      description: The `ETag` is that of its policy. Crawling does not change it.
      parameters:
        - schema:
            type: string
          in: path
          name: host
          required: true
          description: The host name. Case, a port and a leading `www.` make no difference.
      x-access: read
      responses:
        '200':
          description: A host.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Host'
                description: A host.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts/{host}/unblock:
    post:
      operationId: unblockHost
      summary: Lift the block that a wall caused
      tags:
        - Hosts
      description: 'Jobs that it stopped stay ended: retry them.'
      parameters:
        - schema:
            type: string
          in: path
          name: host
          required: true
          description: The host name. Case, a port and a leading `www.` make no difference.
      x-access: admin
      responses:
        '200':
          description: A host.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Host'
                description: A host.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts/{host}/policy:
    put:
      operationId: setHostPolicy
      summary: Replace a host's policy
      tags:
        - Hosts
      description: It applies at once to waiting work. The host may be one that no job has crawled yet.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/HostPolicy'
              description: What an operator has decided about a host.
        description: What an operator has decided about a host.
      parameters:
        - schema:
            type: string
          in: path
          name: host
          required: true
          description: The host name. Case, a port and a leading `www.` make no difference.
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of an earlier answer. After any edit since, the answer is 412.
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: '`*`, in place of `If-Match` for a host that is not known yet. If it has a policy by now, the answer is 412.'
      x-access: admin
      responses:
        '200':
          description: A host.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Host'
                description: A host.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts/{host}/latency:
    get:
      operationId: getHostLatency
      summary: See a host's response times against their baseline
      tags:
        - Hosts
      parameters:
        - schema:
            type: string
          in: path
          name: host
          required: true
          description: The host name. Case, a port and a leading `www.` make no difference.
      x-access: read
      responses:
        '200':
          description: A host's response times.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HostLatency'
                description: A host's response times.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /hosts/{host}/requests:
    get:
      operationId: listHostRequests
      summary: List every job's requests to a host, newest first
      tags:
        - Hosts
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: 'The most items to give. Default: 100.'
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `nextCursor` of the previous slice.
        - schema:
            type: string
          in: path
          name: host
          required: true
          description: The host name. Case, a port and a leading `www.` make no difference.
      x-access: read
      responses:
        '200':
          description: One slice of a list.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RequestList'
                description: One slice of a list.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /robots/check:
    post:
      operationId: checkRobots
      summary: Check a URL against a robots.txt
      tags:
        - Trials
      description: Fetches and stores nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RobotsCheckRequest'
              description: A robots.txt and a URL to check against it.
        description: A robots.txt and a URL to check against it.
      x-access: read
      responses:
        '200':
          description: What a robots.txt says of a URL.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RobotsCheck'
                description: What a robots.txt says of a URL.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /robots/versions/{id}:
    get:
      operationId: getRobotsVersion
      summary: Read a kept version of a robots.txt
      tags:
        - Hosts
      description: The request log and the conduct report name these.
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: The id of the version.
      x-access: read
      responses:
        '200':
          description: One version of a robots.txt, kept as evidence.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RobotsVersion'
                description: One version of a robots.txt, kept as evidence.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /extract:
    post:
      operationId: extract
      summary: Try rules on a page
      tags:
        - Trials
      description: Fetches and stores nothing. A snapshot is read as a job reads it. From `html`, personal data is removed first, as a job does by default.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExtractRequest'
              description: A page, and rules to try on it.
        description: A page, and rules to try on it.
      x-access: read
      responses:
        '200':
          description: What rules found on a page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Extraction'
                description: What rules found on a page.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /extract/sample:
    post:
      operationId: findSample
      summary: Find a snapshot to try rules on
      tags:
        - Trials
      description: The latest one that a job with these options would have stored. Fetches and stores nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleRequest'
              description: A URL, and those of a job's options that shape what is stored of a page.
        description: A URL, and those of a job's options that shape what is stored of a page.
      x-access: read
      responses:
        '200':
          description: The stored page on which a job's rules can be tried.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
                description: The stored page on which a job's rules can be tried.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /extract/suggest:
    post:
      operationId: suggestRules
      summary: Get rules from example values
      tags:
        - Trials
      description: Gives a rule that reads each example on the page, preferring structured data and stable attributes. Fetches and stores nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuggestRequest'
              description: A page, and values to find rules for.
        description: A page, and values to find rules for.
      x-access: read
      responses:
        '200':
          description: Rules that read the examples.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suggestions'
                description: Rules that read the examples.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /preflight:
    post:
      operationId: preflight
      summary: Look at a site before a first job
      tags:
        - Trials
      description: Fetches the site's rules and one page, at the host's own pace. Stores no page.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PreflightRequest'
              description: A URL to look at.
        description: A URL to look at.
      x-access: write
      responses:
        '200':
          description: The result of checking one URL before a job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preflight'
                description: The result of checking one URL before a job.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /healthz:
    get:
      operationId: getHealth
      summary: See whether work can be accepted
      tags:
        - Service
      description: Answers 503 while the database is unreachable or read-only.
      security: []
      x-access: public
      responses:
        '200':
          description: The database answers, so work can be accepted.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ServiceHealth'
                description: The database answers, so work can be accepted.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /access:
    get:
      operationId: getAccess
      summary: See what a key may do
      tags:
        - Service
      x-access: read
      responses:
        '200':
          description: What the caller may do.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CallerAccess'
                description: What the caller may do.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /metrics:
    get:
      operationId: getMetrics
      summary: Read metrics for Prometheus
      tags:
        - Service
      description: They come from the database, so one API process reports on all workers.
      x-access: read
      responses:
        '200':
          description: Gauges in Prometheus's text format.
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /.well-known/http-message-signatures-directory:
    get:
      operationId: getKeyDirectory
      summary: Read the public keys that requests to sites are signed with
      tags:
        - Service
      description: The key directory of Web Bot Auth. Answers 404 while requests are not signed.
      security: []
      x-access: public
      responses:
        '200':
          description: A JSON Web Key Set, signed by each of its keys for the host in TREADLIGHT_SIGNATURE_AGENT.
          content:
            application/http-message-signatures-directory+json:
              schema:
                type: string
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
  /openapi.json:
    get:
      operationId: getOpenApi
      summary: Read this description of the API
      tags:
        - Service
      security: []
      x-access: public
      responses:
        '200':
          description: An OpenAPI 3.1 document.
          content:
            application/json:
              schema:
                type: object
                description: An OpenAPI 3.1 document.
        default:
          description: An error.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
                description: An error, as RFC 9457 describes.
servers:
  - url: http://localhost:3000
    description: A service with the default settings.
security:
  - key: []
  - {}
tags:
  - name: Jobs
    description: Start, watch and control crawls.
  - name: Results
    description: What a job found, and how it behaved.
  - name: Records
    description: 'What a series watches: its records, their changes, and exports.'
  - name: History
    description: Records and page bodies over time, and their erasure.
  - name: Schedules
    description: Jobs that repeat.
  - name: Alerts
    description: Where messages go, and trials of their conditions.
  - name: Hosts
    description: The state, pace and policy of each host.
  - name: Trials
    description: Try rules and sites out before a job.
  - name: Service
    description: Health, metrics and this description.
