# dbt wants a project for each adapter. The macros for Spark are in macros/spark/.
name: dbt_tideline_spark
