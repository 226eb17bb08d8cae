description: This machine under seeded bursts of synthetic load, heavy enough to trip the gate. Use it to watch deferrals.
load: {busy: 700ms, quiet: 2s}
