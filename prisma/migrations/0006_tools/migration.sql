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
