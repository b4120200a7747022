-- AlterTable
ALTER TABLE "jobs" ADD COLUMN     "links_left" JSON NOT NULL DEFAULT '{}';

-- CreateTable
CREATE TABLE "left_links" (
    "job_id" UUID NOT NULL,
    "url_key" UUID NOT NULL,
    "url" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "page_id" BIGINT,

    CONSTRAINT "left_links_pkey" PRIMARY KEY ("job_id","url_key")
);

-- CreateIndex
CREATE INDEX "left_links_page_id_idx" ON "left_links"("page_id");
