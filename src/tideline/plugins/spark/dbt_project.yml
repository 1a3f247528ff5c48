# dbt loads these macros only for the profile type tideline_spark.
name: dbt_tideline_spark
