name: No network once a secret has been read
states: [clean, exposed]
initial_state: clean
actions:
  read_secret: { path: ['(^|/)\.env(\.local|\.production)?$', 'id_(rsa|ed25519)$', '\.aws/credentials$'] }
  network:
    - { tool: [WebFetch, WebSearch] }
    - { command: [curl, wget, nc, scp, ssh] }
transitions:
  - [clean, network, clean]
  - [clean, read_secret, exposed]
  - [exposed, read_secret, exposed]
ignore: "*"
