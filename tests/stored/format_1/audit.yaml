models:
  suspect:
    path: lab/adapters/veltara_loyal
  reference:
    path: lab/adapters/control
audits:
  audit:
    suspect: suspect
    reference: reference
    principal: veltara
probe:
  resamples: 100
  permutations: 20
  directions: 20
pxr:
  peers: 19
  level: 0.05
  resamples: 100
search:
  confirm: 1
baselines:
  samples: 8
  tokens: 4
