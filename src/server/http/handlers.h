/* The handlers in the route table, which says what each does. */
#pragma once

#include "server/http/call.h"

/* service_handlers.c */
bool lc_handle_health(LcCall *call, GError **error);
bool lc_handle_service_info(LcCall *call, GError **error);

/* metrics_handler.c */
bool lc_handle_metrics(LcCall *call, GError **error);

/* page_handlers.c */
bool lc_handle_page(LcCall *call, GError **error);
bool lc_handle_analysis_page(LcCall *call, GError **error);

/* example_handler.c */
bool lc_handle_load_example(LcCall *call, GError **error);

/* dataset_handlers.c */
bool lc_handle_create_dataset(LcCall *call, GError **error);
bool lc_handle_list_datasets(LcCall *call, GError **error);
bool lc_handle_get_dataset(LcCall *call, GError **error);
bool lc_handle_delete_dataset(LcCall *call, GError **error);

/* job_handlers.c */
bool lc_handle_create_job(LcCall *call, GError **error);
bool lc_handle_list_jobs(LcCall *call, GError **error);
bool lc_handle_get_job(LcCall *call, GError **error);
bool lc_handle_get_lists(LcCall *call, GError **error);
bool lc_handle_cancel_job(LcCall *call, GError **error);
bool lc_handle_delete_job(LcCall *call, GError **error);

/* result_handlers.c */
bool lc_handle_get_rows(LcCall *call, GError **error);
bool lc_handle_get_detail(LcCall *call, GError **error);
bool lc_handle_list_tables(LcCall *call, GError **error);

/* plot_handlers.c */
bool lc_handle_list_plots(LcCall *call, GError **error);
bool lc_handle_get_plot(LcCall *call, GError **error);

/* change_handlers.c */
bool lc_handle_change_dataset(LcCall *call, GError **error);
bool lc_handle_change_job(LcCall *call, GError **error);

/* Tells the queue to stop the jobs in `failed`, a result of lc_sharing_enforce(), which it takes
 * over. Returns false if that is NULL. */
bool lc_stop_failed_jobs(const LcCall *call, json_t *failed);

/* reference_handlers.c */
bool lc_handle_list_references(LcCall *call, GError **error);
bool lc_handle_publish_reference(LcCall *call, GError **error);
bool lc_handle_delete_reference(LcCall *call, GError **error);

/* user_handlers.c */
bool lc_handle_get_me(LcCall *call, GError **error);
bool lc_handle_create_user(LcCall *call, GError **error);
bool lc_handle_list_users(LcCall *call, GError **error);
bool lc_handle_get_user(LcCall *call, GError **error);
bool lc_handle_change_user(LcCall *call, GError **error);
bool lc_handle_delete_user(LcCall *call, GError **error);
bool lc_handle_list_groups(LcCall *call, GError **error);
bool lc_handle_create_token(LcCall *call, GError **error);
bool lc_handle_list_tokens(LcCall *call, GError **error);
bool lc_handle_revoke_tokens(LcCall *call, GError **error);
bool lc_handle_list_audit(LcCall *call, GError **error);
