"""What every part uses: files, threads, limits, hashes and wording."""
