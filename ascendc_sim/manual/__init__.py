"""The API manual as data: our words in TOML, a file for each area, and the headers' declarations in JSON."""
