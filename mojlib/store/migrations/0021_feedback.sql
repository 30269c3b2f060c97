-- A round stored before there were levels of feedback goes on telling its teams the verdict, and no more.
UPDATE rounds SET
    rules = json_merge_patch(coalesce(rules, '{}'), '{"feedback": "verdict"}'),
    final_settings = CASE WHEN final_settings IS NOT NULL THEN json_merge_patch(final_settings, '{"feedback": "verdict"}') END;
