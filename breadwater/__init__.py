"""What an instructor or publisher runs: build the site, write notebooks, assign and grade."""
