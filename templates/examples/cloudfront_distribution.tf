# A static site, served over HTTPS from a bucket that only this distribution can read.
resource "awscc_cloudfront_distribution" "example" {
  distribution_config = {
    default_root_object = "index.html"
    enabled             = true
    default_cache_behavior = {
      cache_policy_id        = awscc_cloudfront_cache_policy.example.id
      compress               = true
      target_origin_id       = "site"
      viewer_protocol_policy = "redirect-to-https"
    }
    origins = [
      {
        domain_name              = awscc_s3_bucket.site.regional_domain_name
        id                       = "site"
        origin_access_control_id = awscc_cloudfront_origin_access_control.example.id
        s3_origin_config         = { origin_access_identity = "" }
      },
    ]
  }
}

resource "awscc_cloudfront_cache_policy" "example" {
  cache_policy_config = {
    default_ttl = 3600
    max_ttl     = 86400
    min_ttl     = 1
    name        = "example-site"
    parameters_in_cache_key_and_forwarded_to_origin = {
      cookies_config              = { cookie_behavior = "none" }
      enable_accept_encoding_gzip = true
      headers_config              = { header_behavior = "none" }
      query_strings_config        = { query_string_behavior = "none" }
    }
  }
}

resource "awscc_cloudfront_origin_access_control" "example" {
  origin_access_control_config = {
    name                              = "example-site"
    origin_access_control_origin_type = "s3"
    signing_behavior                  = "always"
    signing_protocol                  = "sigv4"
  }
}

resource "awscc_s3_bucket" "site" {
  bucket_name = "example-site-${data.awscc_caller_identity.current.account_id}"
}

resource "awscc_s3_bucket_policy" "site" {
  bucket = awscc_s3_bucket.site.bucket_name

  policy_document = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "s3:GetObject"
        Principal = { Service = "cloudfront.amazonaws.com" }
        Resource  = "${awscc_s3_bucket.site.arn}/*"
        Condition = {
          StringEquals = {
            "AWS:SourceArn" = "arn:${data.awscc_partition.current.partition}:cloudfront::${data.awscc_caller_identity.current.account_id}:distribution/${awscc_cloudfront_distribution.example.id}"
          }
        }
      },
    ]
  })
}

data "awscc_caller_identity" "current" {}

data "awscc_partition" "current" {}
