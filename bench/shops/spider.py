"""The crawl of realistic shop pages in Scrapy, for comparison.

It reads URLs from standard input, and prints a line of JSON for each page and then one with its CPU time.
Scrapy obeys robots.txt and sends one request at a time to a host. It stores no pages, and checks no certificates.
"""

import json
import sys
import time

import scrapy


def json_ld_price(response):
    for script in response.xpath('//script[@type="application/ld+json"]/text()').getall():
        data = json.loads(script)
        if data.get("@type") == "Product":
            return data["offers"]["price"]
    return None


def two_fields(response):
    price = json_ld_price(response) or response.xpath('//*[@itemprop="price"]/@content').get()
    return {"name": response.xpath("string(//h1)").get(), "price": price and float(price)}


def preset_reader():
    """The nearest thing to a preset: extruct's structured data, read from the tree that Scrapy has built."""
    from extruct import MicrodataExtractor, OpenGraphExtractor

    def read(response):
        root = response.selector.root
        microdata = MicrodataExtractor().extract_items(root, response.url)
        prices = (item["properties"]["offers"]["properties"]["price"] for item in microdata)
        price = json_ld_price(response) or next(prices, None)
        return {
            "name": response.xpath("string(//h1)").get(),
            "price": price and float(price),
            "openGraph": list(OpenGraphExtractor().extract_items(root)),
        }

    return read


class Shops(scrapy.Spider):
    name = "shops"
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        # The limit for a host holds only where there is some delay.
        "DOWNLOAD_DELAY": 0.001,
        "RANDOMIZE_DOWNLOAD_DELAY": False,
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.DownloaderAwarePriorityQueue",
        "CONCURRENT_ITEMS": 1,
        "COOKIES_ENABLED": False,
        "HTTPPROXY_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }

    async def start(self):
        self.read = preset_reader() if self.reading == "preset" else two_fields
        self.cpu_at_start = time.process_time()
        for url in sys.stdin.read().split():
            yield scrapy.Request(url)

    def parse(self, response):
        print(json.dumps({"pageUrl": response.url, **self.read(response)}))

    def closed(self, reason):
        print(json.dumps({"cpuSeconds": time.process_time() - self.cpu_at_start}), flush=True)
