-- For GET /v1/refunds?providerReference=.
CREATE INDEX refunds_by_reference ON refunds (provider_reference) WHERE provider_reference IS NOT NULL;
