import os

# Only tests/clients/run.sh installs the clients, and cuts them off from the network.
collect_ignore_glob = [] if os.environ.get("HANDRAIL_TEST_CLIENTS") else ["*"]
