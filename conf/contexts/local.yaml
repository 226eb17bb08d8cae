description: This machine as it is, on every CPU that you may use.
