-- Ends a statement that was decided from memory if the rows are no longer as they were remembered.
CREATE FUNCTION require_rows(counted bigint, expected bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF counted <> expected THEN
        RAISE serialization_failure USING MESSAGE = 'this is no fault: rows have changed, and the work is done again under locks';
    END IF;
    RETURN true;
END $$;
