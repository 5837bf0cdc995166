"""What all pages share: paging, downloads, error pages, proxies and the content policy."""
