"""Who may do what, stated apart from the code that enforces it. A new operation or page needs a place here."""

from mojlib.rules.roles import Role

LOGINS = {
    Role.PUBLIC: "",
    Role.TEAM: "t1",
    Role.JUDGE: "j1.judge",
    Role.CHIEF: "chief.cjudge",
    Role.ADMIN: "admin.admin",
    Role.SCREEN: "tv.screen",
    Role.STAFF: "desk.staff",
}
EVERYONE = "public team judge cjudge admin screen staff"

OPERATIONS_OF = {
    EVERYONE: "operations openapi overview board clics_contests clics clics_events camp_standings live_boards",
    "team judge cjudge admin screen staff": "set_locale log_out dashboards",
    "team judge cjudge admin": """
        problems statement problem_file submit submissions submission source_file rounds
        clarifications news unread mark_read documents document_file attachments
        practise practice_runs practice_feedback failing_input practice_archive practice_rounds practice_ranking
        round_files round_file editorial solution_text solution_pdf shared_sources
        run_feedback try_source last_try submit_try diagnose diagnosis
        fastest_solutions progress tags topics topic_strengths to_upsolve ratings
        find_small_input small_input small_input_file
    """,
    "team": "ghost_rank start_virtual virtual_rounds my_round my_scores ask request_printout cancel_printout",
    "team cjudge admin": "accepted_runs accepted_source",
    "team admin": "end_virtual",
    "team admin staff": "printing_offered printouts printout",
    "admin staff": "balloons deliver_balloon take_back_balloon take_printout free_printout finish_printout",
    "judge cjudge admin": """
        queue queue_head my_votes queue_item counters my_claim evidence options claim claim_next extend give_up
        vote statistics
        open_questions reserve_question free_question answer_question canned_replies
        my_drills drill_case answer_drill note_opened
    """,
    "cjudge admin": """
        conflicts alarms decide void correct judge_table summary blockers round_plan
        settings set_quorum set_options set_matrix matrix_effect set_review_policy replay_review_policy
        hold_problem stale_runs rejudge rejudges rejudge_preview apply_rejudge drop_rejudge grade_again
        timeline judging_log bad_tests clear_test
        hunts weak_tests weak_test weak_test_input add_weak_test dismiss_weak_test
        edit_answer set_canned_replies post_news edit_news withdraw_news restore_news
        document_template set_document_template set_cover
        add_round_file show_round_file remove_round_file show_editorial
        generate_document upload_document publish_document unpublish_document
        send_drill close_drill suggested_drill drill_results snapshot snapshot_mark test_results
        people line_ups amendments disqualify explain_disqualify reinstate amend_entrant leave_out_round count_round
        replace_package round_results camp_results remote_outages dashboard_failures
        readiness run_readiness_checks alarm_drill sound_alarm_drill acknowledge_alarm_drill
    """,
    "admin": """
        configure known_languages back_up backups backup_failures backup_warnings check_storage
        accounts add_account preview_roster explain_roster import_roster
        set_line_up explain_set_line_up import_line_ups rename_person
        edit_account reset_passwords revoke_logins
        remove_account restore_account access access_alerts clear_lock release_machine
        packages add_problems edit_problem restore_limits remove_problem
        verify_problems verification builds export_problem export_obstacles
        add_loose_files problem_drafts problem_draft make_problem discard_draft set_testlib has_testlib
        statement_source preview_statement set_statement upload_statement remove_statement
        problem_tests problem_test problem_test_file add_test replace_test remove_test set_samples
        problem_judging set_subtasks set_comparison set_checker
        add_round edit_round move_round delete_round round_totals promote close_round
        open_round explain_open_round successor explain_promote explain_close_round move_freeze explain_move_freeze
        clock start_round pause_round resume_round extend_round end_round give_extra_time held_rounds release_clock
        reveal_next reveal_back unfreeze refreeze
        add_batch grade_batch stop_batch remove_batch batches batch batch_file add_batch_round
        explain_add_batch_round add_exam replace_batch_folder add_batch_day add_batch_task add_batch_players
        edit_batch_task replace_batch_file set_batch_score undo_batch_edit batch_edits batch_sheet batch_source
        import_ghosts match_ghosts remove_ghosts ghost_imports allow_virtual count_virtual virtual_teams
        open_practice close_practice share_sources protected_problems set_camp_formula set_tags rename_tag
        compare_sources similar_sources identical_sources recurring_pairs source_pair sources_for_tools
        add_remote_problem move_remote_problem remote_problems remote_judges reread_remote_judges
    """,
    "judge cjudge admin screen": "graders wall wall_problems wall_readiness",
    "admin screen": "reveal",
}
PAGES_OF = {
    EVERYONE: "score",
    "team": "team",
    "judge cjudge admin": "judge",
    "cjudge admin": "chief",
    "admin": "admin",
    "admin screen": "reveal",
    "judge cjudge admin screen": "wall",
    "admin staff": "staff",
}
HOMES = {
    Role.PUBLIC: None,
    Role.TEAM: "/contest/team/",
    Role.JUDGE: "/contest/judge/",
    Role.CHIEF: "/contest/chief/",
    Role.ADMIN: "/contest/admin/",
    Role.SCREEN: "/contest/wall/",
    Role.STAFF: "/contest/staff/",
}


def _by_name(table):
    return {name: set(map(Role, roles.split())) for roles, names in table.items() for name in names.split()}


ALLOWED, OPENS = _by_name(OPERATIONS_OF), _by_name(PAGES_OF)
