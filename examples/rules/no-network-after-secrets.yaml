name: No network once a secret has been read
states: [clean, exposed]
initial_state: clean
actions:
  read_secret:
    path: &secrets ['(^|[/@=])\.env(\.local|\.production)?$', "id_(rsa|ed25519)$", '\.aws/credentials$']
  network:
    - { tool: [WebFetch, WebSearch] }
    - { command: &network [curl, wget, nc, scp, ssh] }
  # An action with no transition is never allowed.
  send_secret: { command: *network, path: *secrets }
transitions:
  - [clean, network, clean]
  - [clean, read_secret, exposed]
  - [exposed, read_secret, exposed]
ignore: "*"
