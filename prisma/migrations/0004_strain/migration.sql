-- DropIndex
DROP INDEX "snapshots_address_key_idx";

-- DropIndex
DROP INDEX "snapshots_host_idx";

-- DropIndex
DROP INDEX "states_host_idx";

-- DropIndex
DROP INDEX "states_final_host_idx";

-- AlterTable
ALTER TABLE "job_sitemaps" ADD COLUMN     "state" JSON;

-- AlterTable
ALTER TABLE "record_versions" ADD COLUMN     "url_key" UUID;

-- CreateTable
CREATE TABLE "page_sources" (
    "key" UUID NOT NULL,
    "series" TEXT NOT NULL,
    "page_key" UUID NOT NULL,
    "url_key" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "final_key" UUID NOT NULL,
    "final_host" TEXT NOT NULL,
    "final_url" TEXT NOT NULL,
    "is_read" BOOLEAN NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "page_sources_pkey" PRIMARY KEY ("host","url_key","final_key","key")
);

-- CreateTable
CREATE TABLE "carries" (
    "source_host" TEXT NOT NULL,
    "source_key" UUID NOT NULL,
    "key" UUID NOT NULL,
    "series" TEXT NOT NULL,
    "url" TEXT NOT NULL,

    CONSTRAINT "carries_pkey" PRIMARY KEY ("source_host","source_key","key")
);

-- CreateTable
CREATE TABLE "erasures" (
    "key" UUID NOT NULL,
    "at" TIMESTAMPTZ(6) NOT NULL,

    CONSTRAINT "erasures_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "page_sources_final_host_final_key_idx" ON "page_sources"("final_host", "final_key");

-- CreateIndex
CREATE INDEX "erasures_at_idx" ON "erasures"("at");

-- CreateIndex
CREATE INDEX "pages_state_id_idx" ON "pages"("state_id") WHERE (state_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "record_versions_series_host_id_url_key_idx" ON "record_versions"("series_host_id", "url_key") WHERE (url_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "schedule_runs_skipped_idx" ON "schedule_runs"("schedule_id") WHERE (outcome = 'skipped');

-- CreateIndex
CREATE INDEX "deliveries_page_id_idx" ON "deliveries"("page_id") WHERE (page_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "deliveries_record_ids_idx" ON "deliveries" USING GIN ("record_ids") WHERE (channel IS NOT NULL);

-- What the Prisma schema cannot say. A URL can be too long for an index, so its hash stands in for it.
CREATE INDEX "snapshots_by_url" ON "snapshots"("host", hashtext("url"), "first_seen_at");
CREATE INDEX "states_by_url" ON "states"("host", hashtext("url"));
CREATE INDEX "series_pages_by_url" ON "series_pages"(hashtext("url"));
CREATE INDEX "record_versions_by_url" ON "record_versions"("series_host_id", hashtext("page_url")) WHERE "url_key" IS NULL;
CREATE INDEX "pages_carried_by_url" ON "pages"("host", hashtext("url")) WHERE "lineage" -> 'carried' IS NOT NULL;

-- For retention alone. Given a plain index on the time, the planner would also walk it for the latest rows of one key.
CREATE INDEX "record_versions_by_age" ON "record_versions"(("at" AT TIME ZONE 'UTC'), "id");
CREATE INDEX "states_by_age" ON "states"(("first_seen_at" AT TIME ZONE 'UTC'), "id");
CREATE INDEX "states_gone_by_age" ON "states"(("gone_at" AT TIME ZONE 'UTC'), "id") WHERE "gone_at" IS NOT NULL;

-- What stored pages and page versions know. The keys are those of keyOf, and the host is that of hostOf.
INSERT INTO "page_sources"
  ("key", "series", "page_key", "url_key", "host", "url", "final_key", "final_host", "final_url", "is_read", "last_seen_at")
SELECT left(encode(sha256(convert_to(series || chr(10) || CASE page_key WHEN url_key THEN url ELSE page_key::text END, 'UTF8')), 'hex'), 32)::uuid,
       series, page_key, url_key, host, url, left(encode(sha256(convert_to(final_url, 'UTF8')), 'hex'), 32)::uuid,
       rtrim(substring(final_url FROM '^https?://(?:[^/@]*@)?(?:www\.(?=[^/:]+\.[^/:]))?(\[[^]]*\]|[^/:]+)'), '.'),
       final_url, is_read, seen_at
FROM (
  SELECT series, coalesce(page_key, url_key) AS page_key, url_key, host, url, final_url,
         bool_or(is_read) AS is_read, max(seen_at) AS seen_at
  FROM (
    SELECT s.series, own.url_key AS page_key, s.host, s.url, s.final_url, true AS is_read, s.last_seen_at AS seen_at
    FROM "states" s LEFT JOIN (
      SELECT left(encode(sha256(convert_to(h.series || chr(10) || p.url_key, 'UTF8')), 'hex'), 32)::uuid AS key, p.url_key
      FROM "series_pages" p JOIN "series_hosts" h ON h.id = p.series_host_id
    ) own USING (key)
    WHERE s.final_url IS NOT NULL
    UNION ALL
    SELECT j.series, p.url_key, p.host, p.url, coalesce(p.final_url, p.url), p.state_id IS NOT NULL,
           coalesce(p.fetched_at, j.created_at)
    FROM "pages" p JOIN "jobs" j ON j.id = p.job_id AND j.kind <> 'reextract'
    WHERE p.outcome = 'fetched' AND (p.final_url IS NOT NULL OR p.page_number > 1)
  ) seen, LATERAL (SELECT left(encode(sha256(convert_to(url, 'UTF8')), 'hex'), 32)::uuid AS url_key) address
  GROUP BY 1, 2, 3, 4, 5, 6
) known
ON CONFLICT DO NOTHING;

-- Which page carried the fields was not stored, so the start URL that led there stands for it.
INSERT INTO "carries" ("source_host", "source_key", "key", "series", "url")
SELECT source_host, source_key, left(encode(sha256(convert_to(series || chr(10) || url, 'UTF8')), 'hex'), 32)::uuid, series, url
FROM (
  SELECT DISTINCT entry.host, entry.url AS start_url, j.series, p.url
  FROM "pages" p
  JOIN "jobs" j ON j.id = p.job_id AND j.kind <> 'reextract'
  JOIN "pages" entry ON entry.job_id = p.job_id AND entry.url_key = p.entry_key
  WHERE p.lineage -> 'carried' IS NOT NULL
) known,
LATERAL (SELECT left(encode(sha256(convert_to(start_url, 'UTF8')), 'hex'), 32)::uuid AS start_key) address,
LATERAL (
  SELECT host AS source_host, start_key AS source_key
  UNION SELECT final_host, final_key FROM "page_sources" s WHERE s.host = known.host AND s.url_key = start_key
) sources
ON CONFLICT DO NOTHING;
