"""What it takes to serve and to sign a zone: bandwidth, connections, memory and signing rates."""
