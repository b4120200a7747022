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

-- CreateTable
CREATE TABLE "redirects" (
    "url_key" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "final_key" UUID NOT NULL,
    "final_url" TEXT NOT NULL,
    "final_host" TEXT NOT NULL,
    "is_read" BOOLEAN NOT NULL,

    CONSTRAINT "redirects_pkey" PRIMARY KEY ("url_key","final_key")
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
CREATE INDEX "redirects_host_idx" ON "redirects"("host");

-- CreateIndex
CREATE INDEX "redirects_final_host_final_key_idx" ON "redirects"("final_host", "final_key");

-- CreateIndex
CREATE INDEX "erasures_at_idx" ON "erasures"("at");

-- CreateIndex
CREATE INDEX "pages_state_id_idx" ON "pages"("state_id") WHERE (state_id IS NOT NULL);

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
CREATE INDEX "record_versions_by_url" ON "record_versions"("series_host_id", hashtext("page_url"));
CREATE INDEX "pages_carried_by_url" ON "pages"("host", hashtext("url")) WHERE "lineage" -> 'carried' IS NOT NULL;

-- For retention alone. Given a plain index on the time, the planner would also walk it for the latest rows of one key.
CREATE INDEX "record_versions_by_age" ON "record_versions"(("at" AT TIME ZONE 'UTC'), "id");
CREATE INDEX "states_by_age" ON "states"(("first_seen_at" AT TIME ZONE 'UTC'), "id");
CREATE INDEX "states_gone_by_age" ON "states"(("gone_at" AT TIME ZONE 'UTC'), "id") WHERE "gone_at" IS NOT NULL;

-- The redirects that stored pages and page versions know of. The keys are those of keyOf, and the host that of hostOf.
INSERT INTO "redirects" ("url_key", "url", "host", "final_key", "final_url", "final_host", "is_read")
SELECT left(encode(sha256(convert_to(url, 'UTF8')), 'hex'), 32)::uuid, url, host,
       left(encode(sha256(convert_to(final_url, 'UTF8')), 'hex'), 32)::uuid, final_url,
       rtrim(substring(final_url FROM '^https?://(?:[^/@]*@)?(?:www\.(?=[^/:]+\.[^/:]))?(\[[^]]*\]|[^/:]+)'), '.'), bool_or(is_read)
FROM (
  SELECT url, host, final_url, true AS is_read FROM "states" WHERE final_url IS NOT NULL
  UNION
  SELECT url, host, final_url, state_id IS NOT NULL FROM "pages" WHERE final_url IS NOT NULL AND outcome = 'fetched'
) known
GROUP BY url, host, final_url
ON CONFLICT DO NOTHING;

-- Which page carried the fields was not stored, so the start entry that led there stands for it.
INSERT INTO "carries" ("source_host", "source_key", "key", "series", "url")
SELECT source_host, left(encode(sha256(convert_to(source, 'UTF8')), 'hex'), 32)::uuid,
       left(encode(sha256(convert_to(series || E'\n' || url, 'UTF8')), 'hex'), 32)::uuid, series, url
FROM (
  SELECT DISTINCT entry.host AS source_host, entry.url AS source, j.series, p.url
  FROM "pages" p
  JOIN "jobs" j ON j.id = p.job_id AND j.kind <> 'reextract'
  JOIN "pages" entry ON entry.job_id = p.job_id AND entry.url_key = p.entry_key
  WHERE p.lineage -> 'carried' IS NOT NULL
) known
ON CONFLICT DO NOTHING;
