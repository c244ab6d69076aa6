# Values for the Zero to JupyterHub chart. Fill in each empty string; docs/class.md gives the sizing's source.
hub:
  config:
    # The chart's own default lets anyone in. Until this is filled in, nobody can sign in.
    JupyterHub:
      authenticator_class: generic-oauth
    GenericOAuthenticator:
      client_id: ""
      client_secret: ""
      oauth_callback_url: ""
      authorize_url: ""
      token_url: ""
      userdata_url: ""
      username_claim: preferred_username
      allow_all: false
      allowed_users: []
      # Otherwise whoever has once been on that list could still sign in after being taken off it.
      allow_existing_users: false
      # Only this also ends a session that is open.
      blocked_users: []

singleuser:
  # As deploy/Dockerfile builds it: put your registry before the name. The chart cannot render an empty name or tag.
  image:
    name: ascendc-hub
    tag: "0.1.0"
  # The image's own command hands out the course first.
  cmd: null
  defaultUrl: /lab/tree/00_course.ipynb
  cpu:
    guarantee: 0.1
    limit: 2
  memory:
    guarantee: 512M
    limit: 4G
  storage:
    capacity: 3Gi
  extraEnv:
    ASCENDC_HUB_DEVICE_BYTES: "1073741824"
    ASCENDC_HUB_HOST_BYTES: "3221225472"
    ASCENDC_HUB_CACHE_BYTES: "1073741824"
  networkPolicy:
    enabled: true

cull:
  enabled: true
  timeout: 3600
