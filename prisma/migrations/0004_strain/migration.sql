-- AlterTable
ALTER TABLE "job_sitemaps" ADD COLUMN     "state" JSON;
