"""Which statements hold? Lists all of them, once each."""
