"""The benchmark's crawl in Scrapy, for comparison. It reads the shops' origins from standard input.

Scrapy obeys robots.txt and sends one request at a time to a host, and stores no pages.
"""

import json
import sys

import scrapy


class Shops(scrapy.Spider):
    name = "shops"
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        # The limit for a host holds only where there is some delay.
        "DOWNLOAD_DELAY": 0.001,
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
        "CONCURRENT_ITEMS": 1,
        "COOKIES_ENABLED": False,
        "HTTPPROXY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }

    async def start(self):
        for origin in sys.stdin.read().split():
            yield scrapy.Request(f"{origin}/product/0")

    def parse(self, response):
        product = json.loads(response.css('script[type="application/ld+json"]::text').get())
        yield {"name": response.css("h1::text").get(), "price": product["offers"]["price"]}
        yield from response.follow_all(response.css("a::attr(href)").getall())
