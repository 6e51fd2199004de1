"""From the book's sources to a static site, and from the site to a PDF."""
