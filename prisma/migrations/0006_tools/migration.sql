-- AlterTable
ALTER TABLE "jobs" ADD COLUMN     "is_scrape" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "pages" ADD COLUMN     "from_snapshot" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "snapshots" ADD COLUMN     "last_answer" JSON,
ADD COLUMN     "original_sha256" TEXT;

-- AlterTable
ALTER TABLE "series" ADD COLUMN     "is_one_off" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "jobs_is_scrape_id_idx" ON "jobs"("is_scrape", "id");

-- AlterTable
ALTER TABLE "requests" ADD COLUMN     "is_erased" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "is_rendered" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "lane_key" UUID,
ADD COLUMN     "removed" JSON,
ADD COLUMN     "scrape_use" JSON,
ADD COLUMN     "source_host" TEXT,
ADD COLUMN     "source_key" UUID,
ADD COLUMN     "start_host" TEXT,
ADD COLUMN     "start_key" UUID;

-- CreateTable
CREATE TABLE "shared_lanes" (
    "key" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "hosts" TEXT[],

    CONSTRAINT "shared_lanes_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "deleted_jobs" (
    "id" UUID NOT NULL,
    "name" TEXT,
    "purpose" TEXT NOT NULL,
    "personal_data" TEXT NOT NULL,
    "legal_basis" TEXT,
    "finished_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "deleted_jobs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "log_cuts" (
    "cause" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "log_cuts_pkey" PRIMARY KEY ("cause")
);

-- CreateIndex
CREATE INDEX "deleted_jobs_finished_at_idx" ON "deleted_jobs"("finished_at");

-- CreateIndex
CREATE INDEX "requests_source_host_source_key_idx" ON "requests"("source_host", "source_key") WHERE (source_host IS NOT NULL);

-- CreateIndex
CREATE INDEX "requests_start_host_start_key_idx" ON "requests"("start_host", "start_key") WHERE (start_host IS NOT NULL);

-- Prisma cannot describe these. The second has an expression so that the planner takes it only where a query names it.
CREATE INDEX "requests_by_url" ON "requests"(hashtext("url")) WHERE NOT "is_erased";
CREATE INDEX "requests_by_age" ON "requests"(("started_at" AT TIME ZONE 'UTC'));

-- Until now, a job's requests were deleted with it. A database that knows no host has never sent any.
INSERT INTO "log_cuts" ("cause", "at") SELECT 'upgrade', clock_timestamp() WHERE EXISTS (SELECT FROM "hosts");

-- CreateIndex
CREATE INDEX "jobs_open_scrapes_idx" ON "jobs"("created_at") WHERE (is_scrape AND finished_at IS NULL);

-- CreateIndex
CREATE INDEX "series_listed_idx" ON "series"("name") WHERE (NOT is_one_off);
