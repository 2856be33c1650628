# Each rule's `code` parameter is a digest of what its script can run, so the script's own
# modification time and text must not count as well.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
scheduler: greedy
